//! Remembers what the audits said of the latest model as a whole, since each of its commands is shown with that.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::api::Service;
use crate::audit::Slips;
use crate::model::Model;

/// All that can differ between two requests to one server, and change what the audits say.
#[derive(PartialEq)]
struct Question {
    /// The name and the text of each file.
    files: Vec<(String, String)>,
    unroll: Option<u32>,
    audits: bool,
}

#[derive(Default)]
pub struct LatestSlips(Mutex<Option<(Question, Slips)>>);

impl LatestSlips {
    pub fn of(&self, service: &Service, model: &Model) -> Slips {
        let files = model.sources.files().map(|file| (file.name.clone(), file.text.clone())).collect();
        let question = Question { files, unroll: service.request.unroll, audits: service.request.audits };
        if let Some((asked, slips)) = &*self.latest()
            && *asked == question
        {
            return slips.clone();
        }
        let slips = service.illustrated_slips(model);
        // What a cancelled search has found is not all that there is.
        if question.audits && !service.request.cancel.is_cancelled() {
            *self.latest() = Some((question, slips.clone()));
        }
        slips
    }

    fn latest(&self) -> MutexGuard<'_, Option<(Question, Slips)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::budget::Cancel;
    use crate::source::{Code, Memory};

    #[test]
    fn a_slip_is_found_after_a_cancelled_search_and_goes_when_a_module_is_mended() {
        let latest = LatestSlips::default();
        let is_warned = |service: &Service, fact: &str| {
            let module = format!("sig Pet {{ likes: set Pet }}\nfact {{ likes = ~likes and {fact} }}");
            let files = Memory::default().with("m.als", "open pets\nrun {}").with("pets.als", module);
            let model = Service::default().model(Path::new("m.als"), &files).unwrap();
            latest.of(service, &model).diagnostics.iter().any(|it| it.code == Code::EmptySignature)
        };
        let cancel = Cancel::default();
        cancel.cancel();
        assert!(!is_warned(&Service::default().stopped_by(&cancel), "no iden & ^likes"));
        assert!(is_warned(&Service::default(), "no iden & ^likes"));
        assert!(!is_warned(&Service::default(), "no iden & likes"));
    }
}
