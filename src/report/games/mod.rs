//! Shows the results of the game solvers: boards as text, tables as text, CSV and JSON, and plots as SVG.

pub mod board;
pub mod census;
pub mod plot;
pub mod solution;
