//! `show --play`: an animation in the terminal.

use std::io::{self, Write, stdout};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use wayfront::Tick;
use wayfront::draw::Scene;

use crate::signals;

/// In frames per second. Higher speeds skip ticks.
const MAX_FRAME_RATE: u64 = 32;
const MAX_SPEED: u64 = 1 << 40;
const KEY_HELP: &str = "q quit  space pause  ←→ step  ↑↓ speed  Home End";

/// Plays `scene` from the tick `from`, or from its beginning, until the user quits.
pub fn play(scene: &Scene, from: Option<Tick>, use_color: bool) -> io::Result<()> {
    let (first, last) = scene.ticks().into_inner();
    let tick = from.unwrap_or(first);
    let (first, last) = (first.min(tick), last.max(tick));
    let mut player = Player { tick, first, last, tick_step: scene.tick_step(), speed: 8, is_playing: true };
    let _screen = FullScreen::enter()?;
    let mut frame_time = Instant::now();
    loop {
        player.draw(scene, use_color)?;
        let frame_rate = player.speed.min(MAX_FRAME_RATE);
        let deadline = frame_time + Duration::from_secs(1) / frame_rate as u32;
        if player.is_playing && !event::poll(deadline.saturating_duration_since(Instant::now()))? {
            player.seek(player.tick.saturating_add(player.tick_step.saturating_mul(player.speed / frame_rate)));
            player.is_playing = player.tick < player.last;
            frame_time = Instant::now();
        } else if event::read()?.as_key_press_event().is_some_and(|key| player.handle_key(key).is_break()) {
            return Ok(());
        }
    }
}

struct Player {
    tick: Tick,
    first: Tick,
    last: Tick,
    /// The ticks of one step.
    tick_step: Tick,
    /// In steps per second.
    speed: u64,
    is_playing: bool,
}

impl Player {
    fn seek(&mut self, tick: Tick) {
        self.tick = tick.clamp(self.first, self.last);
    }

    fn pause_at(&mut self, tick: Tick) {
        self.seek(tick);
        self.is_playing = false;
    }

    fn handle_key(&mut self, key: KeyEvent) -> ControlFlow<()> {
        match key.code {
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => return ControlFlow::Break(()),
            KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => return ControlFlow::Break(()),
            KeyCode::Char(' ') if self.tick == self.last => (self.tick, self.is_playing) = (self.first, true),
            KeyCode::Char(' ') => self.is_playing = !self.is_playing,
            KeyCode::Left => self.pause_at(self.tick.saturating_sub(self.tick_step)),
            KeyCode::Right => self.pause_at(self.tick + self.tick_step),
            KeyCode::PageUp => self.pause_at(self.tick.saturating_sub(10 * self.tick_step)),
            KeyCode::PageDown => self.pause_at(self.tick + 10 * self.tick_step),
            KeyCode::Home => self.pause_at(self.first),
            KeyCode::End => self.pause_at(self.last),
            KeyCode::Up | KeyCode::Char('+' | '=') => self.speed = (self.speed * 2).min(MAX_SPEED),
            KeyCode::Down | KeyCode::Char('-') => self.speed = (self.speed / 2).max(1),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn draw(&self, scene: &Scene, use_color: bool) -> io::Result<()> {
        let (columns, rows) = terminal::size()?;
        // A line that fills the last column would lose its last character to the clearing after it.
        let columns = columns.saturating_sub(1);
        let picture = scene.clone().at(self.tick).screen(columns, rows.saturating_sub(1), use_color);
        let state = if self.is_playing { "playing" } else { "paused" };
        let status: String = format!("[{state}, {}/s]  {KEY_HELP}", self.speed).chars().take(columns.into()).collect();
        // One write a frame, over the old one, so that nothing flickers.
        let mut frame = Vec::new();
        for (row, line) in (0..rows).zip(picture.lines().chain([status.as_str()])) {
            queue!(frame, cursor::MoveTo(0, row), crossterm::style::Print(line), Clear(ClearType::UntilNewLine))?;
        }
        queue!(frame, Clear(ClearType::FromCursorDown))?;
        let mut out = stdout().lock();
        out.write_all(&frame).and_then(|()| out.flush())
    }
}

/// The terminal in raw mode on its alternate screen. Dropping the guard restores it, also during a panic.
struct FullScreen;

impl FullScreen {
    fn enter() -> io::Result<Self> {
        signals::register_cleanup(restore_terminal);
        terminal::enable_raw_mode()?;
        let screen = Self;
        execute!(stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        Ok(screen)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore_terminal();
    }
}

/// Leaves raw mode and the alternate screen, if they are active.
fn restore_terminal() {
    if terminal::is_raw_mode_enabled().unwrap_or(false) {
        _ = execute!(stdout(), cursor::Show, terminal::LeaveAlternateScreen);
        _ = terminal::disable_raw_mode();
    }
}
