//! `temper lsp`, as an editor meets it.

mod completion;
mod diagnostics;
mod editor;
mod hover;
mod names;
mod neovim;
mod protocol;
mod rename;
mod runs;
