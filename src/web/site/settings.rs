//! The options that a site was made with. They travel from `temper site` through the page to each worker.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::api::Service;
use crate::model::Dialect;

#[derive(Serialize, Deserialize)]
pub struct Settings {
    timeout: Option<Duration>,
    #[serde(with = "DialectName")]
    dialect: Dialect,
    no_overflow: bool,
    /// The codes of the warnings that are left out.
    allowed: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Dialect", rename_all = "lowercase")]
enum DialectName {
    Auto,
    V5,
    V6,
}

impl From<&Service> for Settings {
    fn from(Service { dialect, request }: &Service) -> Settings {
        Settings {
            timeout: request.timeout,
            dialect: *dialect,
            no_overflow: request.no_overflow,
            allowed: request.allowed.iter().map(ToString::to_string).collect(),
        }
    }
}

impl From<Settings> for Service {
    fn from(settings: Settings) -> Service {
        Service { dialect: settings.dialect, ..Service::default() }.with(|request| {
            request.timeout = settings.timeout;
            request.no_overflow = settings.no_overflow;
            request.allowed = settings.allowed.iter().filter_map(|code| code.parse().ok()).collect();
        })
    }
}
