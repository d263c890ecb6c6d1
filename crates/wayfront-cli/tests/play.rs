//! `show --play`, on a pseudo-terminal.

#![cfg(target_os = "linux")]

mod common;

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;

use common::{ROOM, TestDirectory};
use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::sys::termios::{LocalFlags, tcgetattr};
use nix::unistd::Pid;

const LEAVE_FULL_SCREEN: &str = "\x1b[?1049l";

struct Terminal {
    player: Child,
    pty_master: File,
    _directory: TestDirectory,
}

impl Terminal {
    fn spawn_player() -> Self {
        let directory = TestDirectory::with_files(&[("room", ROOM)]);
        let pty = openpty(&Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        let mut command = directory.build_command("show room --play");
        let player = command.stdin(pty.slave.try_clone().unwrap()).stdout(pty.slave).spawn().unwrap();
        let mut terminal = Self { player, pty_master: pty.master.into(), _directory: directory };
        terminal.wait_until_shown("[paused");
        assert!(!terminal.is_echo_enabled());
        terminal
    }

    fn send_keys(&mut self, keys: &str) {
        self.pty_master.write_all(keys.as_bytes()).unwrap();
    }

    fn wait_until_shown(&mut self, text: &str) {
        let (mut shown, mut byte) = (Vec::new(), [0]);
        while !shown.ends_with(text.as_bytes()) {
            self.pty_master.read_exact(&mut byte).unwrap_or_else(|_| panic!("{text:?} is never shown"));
            shown.extend(byte);
        }
    }

    fn is_echo_enabled(&self) -> bool {
        tcgetattr(&self.pty_master).unwrap().local_flags.contains(LocalFlags::ECHO)
    }

    fn assert_restored(mut self) {
        self.wait_until_shown(LEAVE_FULL_SCREEN);
        self.player.wait().unwrap();
        assert!(self.is_echo_enabled());
    }
}

#[test]
fn the_keys_step_change_speed_and_quit() {
    let mut terminal = Terminal::spawn_player();
    for (key, effect) in [("\x1b[D", "Tick 2"), ("\x1b[C", "Tick 3"), ("+", "16/s"), (" ", "[playing")] {
        terminal.send_keys(key);
        terminal.wait_until_shown(effect);
    }
    terminal.send_keys("q");
    terminal.assert_restored();
}

#[test]
fn a_signal_restores_the_terminal() {
    let terminal = Terminal::spawn_player();
    kill(Pid::from_raw(terminal.player.id() as i32), Signal::SIGTERM).unwrap();
    terminal.assert_restored();
}

#[test]
fn play_requires_a_terminal() {
    let run = TestDirectory::with_files(&[("room", ROOM)]).run("show room --play");
    assert!(run.exit_code == 2 && run.stderr.contains("needs a terminal"), "{run:?}");
}
