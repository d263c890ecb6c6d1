//! Discrete time.

/// A time step, or a duration in time steps. An agent makes at most one move per tick.
pub type Tick = u64;

/// The infinite tick. It is small enough that a sum of a few ticks and `NEVER` cannot overflow.
pub(crate) const NEVER: Tick = 1 << 59;
