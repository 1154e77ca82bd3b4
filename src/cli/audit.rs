//! `temper audit`: looks for mistakes at length, and shows what a model forces and allows.

use std::path::PathBuf;

use clap::Args;

use super::common::{self, Format, Progress, Status, style_of};
use super::options::ModelOptions;
use crate::api::{Audited, Rejected};
use crate::audit::Profile;
use crate::model::Loaded;
use crate::report;
use crate::source::{Code, Diagnostic, Disk, Severity};

#[derive(Args)]
#[command(mut_arg("timeout", |it| it.help(
    "Give up on each command, on the warnings about the whole model, and on the profile after this long [default: 60]"
)))]
pub struct Arguments {
    /// An Alloy model (.als, or Markdown)
    file: PathBuf,
    /// Take the profile at these scopes, such as "4 but 5 Int" [default: the largest of the model's commands]
    #[arg(long, value_name = "SCOPES")]
    scope: Option<String>,
    /// Let a recursive predicate or function call itself N levels deep; deeper calls give false, 0 or nothing
    #[arg(long, value_name = "N")]
    unroll: Option<u32>,
    #[command(flatten)]
    options: ModelOptions,
}

pub fn run(arguments: &Arguments) -> Status {
    let service = arguments.options.service().with(|request| request.unroll = arguments.unroll);
    let Loaded { sources, mut diagnostics, model } = service.load(&arguments.file, &Disk);
    let Some(mut model) = model else { return arguments.reject(&Rejected { sources, diagnostics }) };
    let progress = Progress::start("auditing the model");
    let audited = service.audit(&mut model, arguments.scope.as_deref());
    drop(progress);
    let Audited { diagnostics: found, profile, .. } = match audited {
        Ok(audited) => audited,
        Err(rejected) => return arguments.reject(&rejected),
    };
    diagnostics.extend(found);
    common::print(match arguments.options.format {
        Format::Text => report::profile::text(&model, &diagnostics, &profile, style_of(&std::io::stdout())),
        Format::Json => report::profile::json_line(&model.sources, &diagnostics, Some((&model, &profile))),
    });
    status(&diagnostics, &profile)
}

fn status(diagnostics: &[Diagnostic], profile: &Profile) -> Status {
    let of_diagnostic = |diagnostic: &Diagnostic| match diagnostic.severity {
        Severity::Error => Status::Error,
        _ if diagnostic.is_about_limits() || diagnostic.code == Code::AuditIncomplete => Status::NoAnswer,
        Severity::Warning => Status::NotAsHoped,
        Severity::Note => Status::AsHoped,
    };
    let of_profile = match profile.has_instance {
        Some(false) => Status::NotAsHoped,
        _ if profile.is_complete() => Status::AsHoped,
        _ => Status::NoAnswer,
    };
    diagnostics.iter().map(of_diagnostic).fold(of_profile, Status::max)
}

impl Arguments {
    fn reject(&self, rejected: &Rejected) -> Status {
        if self.options.format == Format::Text {
            return common::reject(rejected);
        }
        common::print(report::profile::json_line(&rejected.sources, &rejected.diagnostics, None));
        Status::Error
    }
}
