//! An output error never corrupts a file and never causes a panic.

#![cfg(unix)]

mod common;

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::Duration;

use common::{CommandOutput, ROOM, TestDirectory, format_scen};

#[test]
fn a_file_is_replaced_through_links_with_its_permissions() {
    let directory = TestDirectory::with_files(&[("room", ROOM), ("plan", "old")]);
    fs::set_permissions(directory.get_path("plan"), Permissions::from_mode(0o640)).unwrap();
    symlink("plan", directory.get_path("link")).unwrap();
    symlink("new", directory.get_path("loose")).unwrap();
    assert_eq!((directory.run("fleet room -o link").exit_code, directory.run("fleet room -o loose").exit_code), (0, 0));

    assert!(directory.read("plan").starts_with("Agent 0:") && directory.read("new") == directory.read("plan"));
    assert!(directory.get_path("link").is_symlink());
    let mode = |name| fs::metadata(directory.get_path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("plan"), mode("new")), (0o640, mode("room")));
    assert_eq!(directory.list_file_names(), ["link", "loose", "new", "plan", "room"]);
}

#[test]
fn failed_run_preserves_output_file() {
    // The plan is found, but has too many ticks to write.
    let level = "map = 'S.E'\n[[gate]]\nat = 'E'\nopens = 1000000000000\n";
    let directory = TestDirectory::with_files(&[("level", level), ("split", "S#E"), ("plan", "old")]);
    assert_eq!(directory.run("fleet level -o plan").exit_code, 2);
    assert_ne!(directory.run("fleet split -o plan").exit_code, 0);
    assert_eq!(directory.read("plan"), "old");
    assert_eq!(directory.list_file_names(), ["level", "plan", "split"]);
}

#[test]
fn termination_signal_preserves_output_file_and_leaves_no_temp_file() {
    let directory = TestDirectory::with_files(&[("valley", "old")]);
    for (name, number) in [("HUP", 1), ("TERM", 15)] {
        let mut child = directory.build_command("generate valley --size 8000x8000 -o valley").spawn().unwrap();
        std::thread::sleep(Duration::from_millis(50));
        Command::new("sh").arg("-c").arg(format!("kill -{name} {}", child.id())).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(directory.read("valley"), "old");
        assert_eq!(directory.list_file_names(), ["valley"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn process_killed_during_write_leaves_no_temp_file() {
    let directory = TestDirectory::with_files(&[("valley", "old")]);
    let script = "ulimit -c 0; ulimit -f 1; exec \"$0\" generate valley -o valley";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_wayfront")]).current_dir(directory.get_path(""));
    assert!(!shell.output().unwrap().status.success());
    assert_eq!(directory.read("valley"), "old");
    assert_eq!(directory.list_file_names(), ["valley"]);
}

#[test]
fn output_that_is_an_input_is_refused() {
    let (trips, traffic) = (format_scen(&[[1, 1, 2, 1]]), "Agent 0:(2,1)->\n");
    let files = [("room.txt", ROOM), ("level", "map_file = 'room.txt'"), ("trips", &trips), ("traffic", traffic)];
    let directory = TestDirectory::with_files(&files);
    symlink("room.txt", directory.get_path("symbolic.txt")).unwrap();
    fs::hard_link(directory.get_path("room.txt"), directory.get_path("hard.txt")).unwrap();
    for line in [
        "fleet room.txt trips --traffic traffic -o traffic",
        "fleet room.txt trips -o ./trips",
        "show room.txt -o room.txt",
        "show room.txt -o symbolic.txt",
        "show symbolic.txt -o hard.txt",
        "show level -o room.txt",
        "show - -o room.txt",
    ] {
        let stdin = File::open(directory.get_path(if line.contains(" - ") { "room.txt" } else { "level" })).unwrap();
        let run = CommandOutput::capture(directory.build_command(line).stdin(stdin));
        assert!(run.exit_code == 2 && run.stderr.contains("would overwrite the input file"), "{line}: {run:?}");
    }
    files.iter().for_each(|(name, content)| assert_eq!(directory.read(name), *content));
}

#[test]
fn control_characters_in_file_names_are_escaped() {
    let directory = TestDirectory::with_files(&[("room", ROOM), ("a\x1b[2J", "S.?E"), ("b\x1b[2J", ROOM)]);
    for line in [
        "solve a\x1b[2J",
        "solve missing\x1b[2J",
        "solve room extra\x1b[2J",
        "solve room --depart \x1b[2J",
        "fleet room -o missing/\x1b[2J",
        "fleet b\x1b[2J -o b\x1b[2J",
        "show room -o picture.\x1b[2J",
    ] {
        let run = CommandOutput::capture(directory.build_command(line).env("CLICOLOR_FORCE", "1"));
        assert!(run.exit_code == 2 && run.stderr.contains("[2J") && !run.stderr.contains("\x1b[2J"), "{line}: {run:?}");
    }
}

#[test]
fn plan_on_stdout_moves_summary_to_stderr() {
    let directory = TestDirectory::with_files(&[("room", ROOM)]);
    for name in ["-", "/dev/stdout"] {
        let run = directory.run(&format!("fleet room -o {name}"));
        assert!(
            run.stdout.starts_with("Agent 0:")
                && run.stdout.lines().count() == 1
                && run.stderr.starts_with("Placed 1 agent")
        );
    }
}

#[test]
fn an_unwritable_output_is_an_error() {
    let directory = TestDirectory::with_files(&[("room", ROOM)]);
    for name in ["no/such/directory", "."] {
        let run = directory.run(&format!("fleet room -o {name}"));
        assert!(run.exit_code == 2 && run.stderr.starts_with(&format!("error: cannot write {name}: ")), "{run:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let directory = TestDirectory::with_files(&[("room", ROOM)]);
    for line in ["solve room", "batch room", "fleet room -o /dev/full", "schema"] {
        let run = CommandOutput::capture(directory.build_command(line).stdout(File::create("/dev/full").unwrap()));
        assert!(run.exit_code == 2 && run.stderr.contains("No space left"), "{line}: {run:?}");
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let directory =
        TestDirectory::with_files(&[("room", ROOM), ("split", "S#E"), ("trips", &format_scen(&[[1, 1, 3, 2]; 5000]))]);
    for (line, exit) in [("solve room", 0), ("solve split", 1), ("batch room trips --json", 0), ("completions zsh", 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = CommandOutput::capture(directory.build_command(line).stdout(writer));
        assert_eq!((run.exit_code, &*run.stderr), (exit, ""), "{line}");
    }
}
