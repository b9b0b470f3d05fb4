//! However basl is ended, the programs that it runs end too, and their folder goes.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;

use crate::sandbox::Sandbox;

const MODEL: &str =
    "bir 1\nstart main\nproperty lost\nproc main()\n    fail lost(null)\n    return\nend\n";

#[test]
fn nothing_is_left_behind() {
    for (signal, number) in [("HUP", 1), ("KILL", 9), ("TERM", 15)] {
        let sandbox = Sandbox::with("a.bir", MODEL);
        // It has a child, as a compiler has. The pipe stays open for as long as either lives.
        let pipe = sandbox.path("pipe");
        let script = format!(
            "#!/bin/sh\nexec >{pipe:?}\npwd\n(kill -s {signal} $PPID; sleep 60; echo survived)\necho survived\n"
        );
        sandbox.write("bin/spin", script);
        fs::set_permissions(sandbox.path("bin/spin"), PermissionsExt::from_mode(0o755)).unwrap();
        sandbox.run("mkfifo", "pipe");
        let reader = std::thread::spawn(|| fs::read_to_string(pipe).unwrap());
        let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
        let mut basl = sandbox.basl_command("verify a.bir --check lost --engine spin");
        let ended = basl.env("PATH", path).output().unwrap();
        assert_eq!(ended.status.signal(), Some(number), "{ended:?}");
        let said = reader.join().unwrap();
        assert!(said.starts_with('/') && !said.contains("survived"), "{said}");
        assert!(!fs::exists(said.trim_end()).unwrap(), "{said}");
    }
}
