//! Runs the built program, for every test crate.
#![allow(dead_code, reason = "no test crate uses all of it")]

use std::io::{Write, read_to_string};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;
use wait_timeout::ChildExt;

/// So long that only a program that hangs meets it.
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code, code,
            "stdout:\n{}\nstderr:\n{}",
            self.stdout, self.stderr
        );
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no `{text}` in:\n{}",
            self.stdout
        );
        self
    }

    /// As [`Self::prints`], for standard error.
    #[track_caller]
    pub fn tells(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no `{text}` in:\n{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// The members of a JSON array.
#[track_caller]
pub fn list(array: &Value) -> std::slice::Iter<'_, Value> {
    array.as_array().unwrap().iter()
}

/// Whose access each change of a fix or a diff opens or closes, and to what. Places are left out,
/// since they name the files.
pub fn extents(report: &Value) -> Vec<[Value; 7]> {
    let keys = [
        "change",
        "subject",
        "action",
        "type",
        "name",
        "conditions",
        "except",
    ];
    list(&report["changes"])
        .map(|change| keys.map(|key| change.get(key).expect(key).clone()))
        .collect()
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The text of a file, with LF line ends however it was checked out.
pub fn text_of(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

/// `authz` without arguments, not yet started.
pub fn program(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_authz"));
    command.current_dir(folder).env("NO_COLOR", "1");
    command
}

/// `authz` with the shell words of `line`, not yet started.
pub fn command(folder: &Path, line: &str) -> Command {
    let mut command = program(folder);
    command.args(shlex::split(line).unwrap());
    command
}

/// Runs any program to its end, which must come within `limit`.
pub fn run(command: &mut Command, input: &str, limit: Duration) -> Ran {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
    std::thread::scope(|scope| {
        // The program may exit without reading its input.
        scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
        let stdout = scope.spawn(|| read_to_string(stdout).unwrap());
        let stderr = scope.spawn(|| read_to_string(stderr).unwrap());
        let Some(status) = child.wait_timeout(limit).unwrap() else {
            child.kill().unwrap();
            child.wait().unwrap();
            panic!("{command:?} did not end within {limit:?}");
        };
        Ran {
            code: status.code().expect("no signal should end the program"),
            stdout: stdout.join().unwrap(),
            stderr: stderr.join().unwrap(),
        }
    })
}

pub fn run_in(folder: &Path, line: &str, input: &str) -> Ran {
    run(&mut command(folder, line), input, PATIENCE)
}

/// Runs in the repository, where `samples/` is.
pub fn authz(line: &str) -> Ran {
    run_in(repository(), line, "")
}

/// A scratch folder with files in it.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Leaves the folder on the disk, to be looked at.
    pub fn keep(self) -> PathBuf {
        self.0.keep()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn git_apply(&self, patch: &str) -> Ran {
        let mut git = Command::new("git");
        run(git.arg("apply").current_dir(self.path()), patch, PATIENCE)
    }

    pub fn authz(&self, line: &str) -> Ran {
        run_in(self.path(), line, "")
    }
}

/// The files with this extension, at any depth.
pub fn files_below(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build();
    let paths = walk.map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.extension() == Some(extension.as_ref()))
        .collect()
}
