//! Who handed a submission in, as far as the download from Canvas or Moodle says.

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Student {
    pub name: String,
    /// Canvas's number of the user, or Moodle's of the participant. It is empty for Moodle's default group.
    pub id: String,
    /// Moodle does not say.
    #[serde(rename = "late")]
    pub is_late: Option<bool>,
}
