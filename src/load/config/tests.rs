use super::*;

fn policies(text: &str, folder: &Path) -> Result<Vec<(String, Options)>, String> {
    let config = Config::parse(SourceFile::new(FILE_NAME, text), folder.to_owned());
    config
        .and_then(|config| {
            Ok(config
                .tables()?
                .into_iter()
                .flat_map(|(_, all)| all)
                .collect())
        })
        .map_err(|error| error.to_string())
}

#[test]
fn one_entry_stands_for_each_folder() {
    let root = tempfile::tempdir().unwrap();
    for folder in ["qm/B", "qm/A", "qm/.old"] {
        std::fs::create_dir_all(root.path().join(folder)).unwrap();
    }
    std::fs::write(root.path().join("qm/README"), "").unwrap();
    let text = "version = 1\n[policy.all]\neach = 'qm/*'\nfiles = ['common', '{dir}']\n\
        qmgr = '{name}'\nvariables = { N = 7 }\nsettings.a.b = ['x', 'y']";
    let found = policies(text, root.path()).unwrap();
    let names: Vec<_> = found.iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["all/A", "all/B"]);
    let options = &found[1].1;
    assert_eq!(
        options.files,
        ["common", "qm/B"].map(|path| root.path().join(path))
    );
    assert_eq!(options.qmgr.as_deref(), Some("B"));
    assert_eq!(
        (&*options.variables["N"], &*options.set["a.b"]),
        ("7", "x,y")
    );
}

#[test]
fn a_fault_names_its_line_and_the_cure() {
    for (text, message) in [
        (
            "[policy.a]\nfiles = 'a'",
            "1: the file must start with `version = 1`",
        ),
        (
            "new = 1\nversion = 2",
            "2: this release reads version 1, and not version 2",
        ),
        (
            "version = 1\n[policy.a]\nfile = 'a'",
            "3: unknown key `file`; did you mean `files`?",
        ),
        (
            "version = 1\n[policy.a]\nvars = {}",
            "3: unknown key `vars`; did you mean `variables`?",
        ),
        (
            "version = 1\n[lint]\nfail_on = 'note'",
            "3: unknown key `fail_on`; did you mean `fail-on`?",
        ),
        (
            "version = 1\n[lint.levels]\na = 'warn'",
            "3: unknown value `warn`; did you mean `warning`?",
        ),
        (
            "version = 1\n[policy.a]\nfiles = 1",
            "3: expected a string or a list of strings",
        ),
        (
            "version = 1\n[policy.a]",
            "2: policy `a`: `files` must name at least one file or folder",
        ),
        (
            "version = 1\n[policy.a]\nfiles = '{dir}'",
            "2: policy `a`: `{dir}` needs `each`",
        ),
        (
            "version = 1\n[policy.a]\neach = 'none/*'",
            "2: policy `a`: `none/*` matches nothing",
        ),
    ] {
        assert_eq!(
            policies(text, Path::new("")).unwrap_err(),
            format!("authz.toml:{message}")
        );
    }
}
