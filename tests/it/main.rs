//! The integration tests, in one program so that it is linked once.

mod api;
mod audits;
mod capacity;
mod cli;
mod common;
mod diff;
mod evaluation;
mod explanations;
mod exports;
mod fuzz;
mod games;
mod games_play;
mod grade;
mod instances;
mod lab;
mod language;
mod lessons;
mod models;
mod proofs;
mod recursion;
mod repeat;
mod serve;
mod sizes;
mod solvers;
mod transcripts;
mod verify;
