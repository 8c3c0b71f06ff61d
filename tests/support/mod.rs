//! Runs the built program, for every test crate.
#![allow(dead_code, reason = "no test crate uses all of it")]

use std::io::{Write, read_to_string};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use wait_timeout::ChildExt;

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
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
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
    run(&mut command(folder, line), input, Duration::from_secs(300))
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
