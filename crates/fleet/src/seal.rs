//! Sealing: following every source that an agent cites into what the host itself collected.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use countersign_agents::{domain_sentinel::correspondent, verdict::Verdict};
use countersign_domain::{
    capability::Agent,
    case::Case,
    claim::{Claim, NotChecked},
    dossier::{
        Contents, Denial, DocumentInfo, Dossier, Evidence, Fields, Flaw, MatchedSupplier, Opinion,
        SealedClaim, SealedPoint,
    },
    evidence::{Cited, RecordId, Source, Sources},
    id::{CaseId, MessageId},
    invoice::Invoice,
    message::Document,
    record::Record,
    supplier::Supplier,
    tools::{
        documents::{CallbackSheet, Envelope},
        model::{Answer, Point, Task},
    },
};
use jiff::Timestamp;

use crate::read_back;

/// All that one case may cite.
#[derive(Clone, Copy)]
pub(crate) struct Collected<'a> {
    pub(crate) message_id: &'a MessageId,
    pub(crate) case: &'a Case,
    pub(crate) records: &'a BTreeMap<RecordId, Record>,
}

impl Collected<'_> {
    fn evidence(&self, source: &Source) -> Option<Evidence> {
        let message = &self.case.message;
        match source {
            Source::Excerpt { span, bytes } => Evidence::excerpt(message, *span, bytes),
            Source::Document(id) => message.document(*id).map(|document| Evidence::Document {
                document: id.0,
                name: document.name.clone(),
                sha256: document.sha256.clone(),
            }),
            Source::Message => Some(Evidence::Message { message_id: self.message_id.to_owned() }),
            Source::Organisation => {
                Some(Evidence::Organisation { organisation: (*self.case.organisation).clone() })
            }
            Source::Record(id) => self.records.get(id).cloned().map(Evidence::Record),
        }
    }

    pub(crate) fn check(&self, what: &str, sources: &Sources) -> Result<(), Flaw> {
        let resolves = sources.iter().all(|source| self.evidence(source).is_some());
        if resolves { Ok(()) } else { Err(Flaw::Unresolved(what.to_owned())) }
    }

    /// Removes from the invoice whatever does not hold up, and returns why.
    pub(crate) fn vet_invoice(&self, invoice: &mut Invoice) -> Vec<Flaw> {
        let mut resolve =
            |what: &str, sources: &Sources| self.check(what, sources).map(|()| vec![]);
        if let Err(flaw) = Fields::seal(invoice, &Invoice::default(), &mut resolve) {
            *invoice = Invoice::default();
            return vec![flaw];
        }
        read_back::drop_misquoted(invoice, &self.case.message)
    }

    /// An agent's copy of a supplier must be the record that the store gave it.
    pub(crate) fn check_supplier(&self, cited: &Cited<Supplier>) -> Result<(), Flaw> {
        self.check("supplier", &cited.sources)?;
        let is_the_record = |source: &Source| {
            matches!(self.evidence(source),
                Some(Evidence::Record(Record::Supplier { supplier })) if *supplier == cited.value)
        };
        let true_copy = cited.sources.iter().any(is_the_record);
        if true_copy { Ok(()) } else { Err(Flaw::Misquoted("supplier".into())) }
    }
}

/// What the agents reported, before the host has vouched for any of it.
pub(crate) struct Draft {
    pub(crate) id: CaseId,
    pub(crate) received_at: Timestamp,
    pub(crate) verdict: Verdict,
    pub(crate) invoice: Invoice,
    pub(crate) picked: Invoice,
    pub(crate) answers: Vec<(Task, Answer)>,
    pub(crate) supplier: Option<Cited<Supplier>>,
    pub(crate) claims: Vec<(Agent, Claim)>,
    pub(crate) not_checked: Vec<NotChecked>,
    pub(crate) denied: Vec<Denial>,
    pub(crate) callback_sheet: Option<CallbackSheet>,
    pub(crate) envelope: Option<Envelope>,
}

impl Draft {
    pub(crate) fn seal(mut self, collected: Collected) -> Result<Dossier, Flaw> {
        self.claims.sort_by_key(|(_, claim)| Reverse(claim.signal().weight));
        let mut index = Index { collected, keys: HashMap::new(), evidence: BTreeMap::new() };
        let fields = Fields::seal(&self.invoice, &self.picked, &mut |what, sources| {
            index.cite(what, sources)
        })?;
        let claims = self.claims.iter().map(|(agent, claim)| index.claim(*agent, claim));
        let claims = claims.collect::<Result<_, _>>()?;
        let supplier = self.supplier.map(|supplier| index.supplier(supplier)).transpose()?;
        let opinions = self.answers.into_iter().map(|(task, answer)| index.opinion(task, answer));
        let opinions = opinions.collect::<Result<_, _>>()?;

        let contents = Contents {
            id: self.id,
            message_id: collected.message_id.to_owned(),
            received_at: self.received_at,
            level: self.verdict.level,
            reason: self.verdict.reason,
            next_step: self.verdict.next_step,
            sender: correspondent(collected.case),
            supplier,
            fields,
            claims,
            opinions,
            evidence: index.with_every_lookup()?,
            not_checked: self.not_checked,
            denied: self.denied,
            documents: collected.case.message.documents.iter().map(describe).collect(),
            callback_sheet: self.callback_sheet,
            envelope: self.envelope,
        };
        Dossier::seal(contents)
    }
}

/// Numbers evidence in the order in which it is first cited.
struct Index<'a> {
    collected: Collected<'a>,
    keys: HashMap<Source, String>,
    evidence: BTreeMap<String, Evidence>,
}

impl Index<'_> {
    fn cite(&mut self, what: &str, sources: &Sources) -> Result<Vec<String>, Flaw> {
        let key_of = |source: &Source| {
            if let Some(key) = self.keys.get(source) {
                return Ok(key.clone());
            }
            let found = self.collected.evidence(source);
            let key = format!("e{}", self.evidence.len() + 1);
            self.evidence
                .insert(key.clone(), found.ok_or_else(|| Flaw::Unresolved(what.to_owned()))?);
            self.keys.insert(source.clone(), key.clone());
            Ok(key)
        };
        sources.iter().map(key_of).collect()
    }

    fn claim(&mut self, agent: Agent, claim: &Claim) -> Result<SealedClaim, Flaw> {
        let signal = claim.signal();
        Ok(SealedClaim {
            signal: signal.name.to_owned(),
            weight: signal.weight,
            agent,
            text: claim.text().to_owned(),
            sources: self.cite(signal.name, claim.sources())?,
        })
    }

    fn supplier(&mut self, cited: Cited<Supplier>) -> Result<MatchedSupplier, Flaw> {
        let Supplier { id, name, version, .. } = cited.value;
        Ok(MatchedSupplier { id, name, version, sources: self.cite("supplier", &cited.sources)? })
    }

    fn opinion(
        &mut self,
        task: Task,
        Answer { points, usage, .. }: Answer,
    ) -> Result<Opinion, Flaw> {
        let seal = |Point { text, sources }| {
            Ok(SealedPoint { text, sources: self.cite("a model's point", &sources)? })
        };
        Ok(Opinion {
            task,
            points: points.into_iter().map(seal).collect::<Result<_, Flaw>>()?,
            usage,
        })
    }

    /// A reply that found nothing is cited by no claim, and still shows that we asked.
    fn with_every_lookup(mut self) -> Result<BTreeMap<String, Evidence>, Flaw> {
        for (id, record) in self.collected.records {
            if matches!(record, Record::Lookup(_)) {
                self.cite("a look-up", &Source::Record(*id).into())?;
            }
        }
        Ok(self.evidence)
    }
}

fn describe(document: &Document) -> DocumentInfo {
    DocumentInfo {
        index: document.id.0,
        name: document.name.clone(),
        format: document.format,
        sha256: document.sha256.clone(),
        part: document.part.clone(),
        pages: document.pages.clone(),
    }
}
