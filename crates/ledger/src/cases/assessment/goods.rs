//! What colleagues have said, or have yet to say, of whether the goods came.

use countersign_domain::signal::ledger::GOODS_IN_QUESTION;

use super::Grounds;
use crate::cases::{Enquiry, Hold, Standing};

/// Another colleague's yes does not undo a no: someone must weigh the two.
pub(super) fn holds(Grounds { casework, .. }: &Grounds) -> Vec<Hold> {
    let answers = casework.enquiries.iter().filter_map(|enquiry| enquiry.answer.as_ref());
    let denials = answers.filter(|came| !came.what);
    let denials = denials.map(|no| {
        format!("{} says that the goods or services did not come as billed: “{}”", no.by, no.reason)
    });
    let waiting = |Enquiry { by, of, .. }: &Enquiry| {
        format!("{by} has asked {of} whether the goods or services came.")
    };
    let texts = denials.chain(casework.open_enquiry().map(waiting));
    texts.map(|text| Hold::new(GOODS_IN_QUESTION.name, &text, Standing::NeedsReason)).collect()
}
