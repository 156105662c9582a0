//! A case's line in the queue.

use countersign_domain::signal::{Level, wording::NOT_UNDERSTOOD};
use countersign_store::cases::{Need, Stage, Summary};

use super::{Review, Step};

impl Review {
    pub(super) fn is_unseen(&self) -> bool {
        let is_unclear =
            self.dossier.claims.iter().any(|claim| claim.signal == NOT_UNDERSTOOD.name);
        is_unclear && self.stage() == Stage::Closed && self.casework.decision.is_none()
    }

    pub fn line(&self) -> Summary {
        let now = &self.particulars;
        let read = Summary::of(&self.dossier);
        Summary {
            received_at: self.reading.received_at,
            level: self.assessment.level,
            stage: self.stage(),
            supplier_id: now.supplier_id.clone(),
            supplier_name: self.supplier_name().map(str::to_owned),
            invoice_number: now.invoice_number.clone().or(read.invoice_number),
            currency: now.currency.clone(),
            amount: now.amount.or(read.amount),
            reason: self.assessment.reason.clone(),
            signals: self.assessment.signals.clone(),
            company: self.dues.company.clone(),
            payable: self.payable_line(),
            unseen: self.is_unseen(),
            sender: self.written_by().map(str::to_owned).or(read.sender),
            subject: self.letter().map(|it| it.subject.clone()).filter(|it| !it.is_empty()),
            need: self.need(),
            assignee: self.casework.assignee.clone(),
            asked: self.casework.open_enquiry().map(|enquiry| enquiry.of.clone()),
            id: read.id,
        }
    }

    fn need(&self) -> Option<Need> {
        let is_judged = !self.changes.is_empty() || !self.signatures.is_empty();
        Some(match self.step() {
            _ if !matches!(self.stage(), Stage::Open | Stage::Signed) => return None,
            Step::ChangeRejected => Need::Fraud,
            _ if self.assessment.level == Level::High && !is_judged => Need::Fraud,
            Step::CallBack => Need::Call,
            Step::ApproveChange => Need::Approval,
            Step::CoolOff => Need::Wait,
            Step::Release => Need::Release,
            Step::Sign if self.assessment.open_holds().next().is_none() => Need::Signature,
            _ => Need::Look,
        })
    }
}
