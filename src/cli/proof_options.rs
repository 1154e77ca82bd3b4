//! The options of a proof by induction, which `verify --prove` and `synthesize` share.

use std::path::PathBuf;

use clap::Args;

use super::common::{self, Status};
use crate::source::printable;
use crate::strategy::{DEFAULT_BITS, Induction, MAX_BITS, Obligation};

#[derive(Args)]
pub struct ProofOptions {
    /// Prove it for integers up to 2^N
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BITS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_BITS)))]
    bits: u32,
    /// Ask an SMT solver, such as z3, for help with hard obligations and for a second opinion on the others
    #[arg(long, value_name = "PROGRAM")]
    smt: Option<PathBuf>,
    /// Write each obligation into this folder, as an SMT-LIB file
    #[arg(long, value_name = "FOLDER")]
    smt_out: Option<PathBuf>,
}

impl ProofOptions {
    pub fn induction(&self) -> Induction {
        Induction {
            bits: self.bits,
            smt: self.smt.clone(),
            writes_scripts: self.smt_out.is_some(),
            ..Induction::default()
        }
    }

    /// Takes the obligations of each claim. With several claims, the name of a file starts with the number of its claim.
    pub fn save_scripts(&self, claims: &[&[Obligation]]) -> Result<(), Status> {
        let Some(folder) = &self.smt_out else { return Ok(()) };
        std::fs::create_dir_all(folder)
            .map_err(|error| common::fail(format_args!("cannot make the folder `{}`: {error}", printable(folder))))?;
        for (number, obligations) in (1..).zip(claims) {
            let prefix = if claims.len() > 1 { format!("{number}-") } else { String::new() };
            for Obligation { name, script, .. } in *obligations {
                let Some(script) = script else { continue };
                if common::save(&folder.join(format!("{prefix}{name}.smt2")), script) == Status::Error {
                    return Err(Status::Error);
                }
            }
        }
        Ok(())
    }
}
