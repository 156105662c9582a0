//! Reading the case in hand, and drafting its callback sheet and envelope. Contacts and accounts
//! come from the supplier's record, and never from the agent.

use countersign_domain::{
    digest::sha256,
    dossier::ESIGN_SERVICE,
    id::SupplierId,
    record::{LookupReply, Receipts, Record},
    supplier::Supplier,
    token::ToolError,
    tools::documents::{
        CallbackSheet, DraftEsignEnvelope, Envelope, GenerateCallbackSheet, PrepareEnvelope,
        ReadDocument,
    },
};

use super::{Reply, Resources, Serve};
use crate::notebook::Notebook;

impl Serve<ReadDocument> for Resources {
    const RECORDED: bool = false;

    async fn serve(
        &self,
        _: &ReadDocument,
        notebook: &Notebook,
        _: &mut Receipts,
    ) -> Reply<ReadDocument> {
        Ok(notebook.case.message.clone())
    }
}

impl Serve<GenerateCallbackSheet> for Resources {
    const RECORDED: bool = false;

    async fn serve(
        &self,
        request: &GenerateCallbackSheet,
        notebook: &Notebook,
        _: &mut Receipts,
    ) -> Reply<GenerateCallbackSheet> {
        let supplier = request.supplier_id.as_ref().map(|id| seen_in(notebook, id)).transpose()?;
        let mut entries = notebook.entries();
        let shown = entries.invoice.accounts.iter().map(|account| &account.value);
        let unverified = shown.filter(|account| request.unverified_accounts.contains(account));
        let printed_name = entries.invoice.supplier_name.as_ref().map(|name| name.value.clone());
        let sheet = CallbackSheet {
            supplier_id: request.supplier_id.clone(),
            supplier_name: supplier.as_ref().map(|it| it.name.clone()).or(printed_name),
            phones_on_file: supplier.as_ref().map(|it| it.phones.clone()).unwrap_or_default(),
            accounts_on_file: supplier.map(|it| it.accounts).unwrap_or_default(),
            unverified_accounts: unverified.cloned().collect(),
        };
        Ok(entries.callback_sheet.insert(sheet).clone())
    }
}

impl Serve<PrepareEnvelope> for Resources {
    const RECORDED: bool = false;

    async fn serve(
        &self,
        request: &PrepareEnvelope,
        notebook: &Notebook,
        _: &mut Receipts,
    ) -> Reply<PrepareEnvelope> {
        let supplier = seen_in(notebook, &request.supplier_id)?;
        let mut entries = notebook.entries();
        let invoice = &entries.invoice;
        let account = match (&request.account, &supplier.accounts[..]) {
            (Some(shown), on_file) => on_file.iter().find(|account| account.same_as(shown)),
            (None, [only]) if invoice.accounts.is_empty() => Some(only),
            (None, _) => None,
        };
        let envelope = Envelope {
            account: account.cloned(),
            supplier_id: supplier.id,
            supplier_version: supplier.version,
            payee: supplier.name,
            invoice_number: invoice.invoice_number.as_ref().map(|number| number.value.clone()),
            amount: invoice.payable().map(|amount| amount.value),
            currency: invoice.currency.as_ref().map(|currency| currency.value.clone()),
        };
        Ok(entries.envelope.insert(envelope).clone())
    }
}

impl Serve<DraftEsignEnvelope> for Resources {
    async fn serve(
        &self,
        _: &DraftEsignEnvelope,
        notebook: &Notebook,
        receipts: &mut Receipts,
    ) -> Reply<DraftEsignEnvelope> {
        let drafts = self.esign.as_ref().ok_or_else(|| ToolError::NotConfigured("eSign".into()))?;
        let envelope = notebook.entries().envelope.clone();
        let envelope =
            envelope.ok_or_else(|| ToolError::Invalid("no envelope is prepared".into()))?;
        let heading = countersign_paper::Heading {
            case_id: &notebook.id,
            organisation: notebook.case.organisation.name.as_deref(),
            invoice_number: envelope.invoice_number.as_deref(),
            reason: "Read the case in Countersign before you sign.",
        };
        let created = drafts.create(&heading, &envelope).await;
        let id = created.map_err(|error| ToolError::Unavailable(error.to_string()))?.to_string();
        receipts.keep(Record::Lookup(LookupReply {
            service: ESIGN_SERVICE.into(),
            query: "create a draft".into(),
            fetched_at: self.records.now(),
            sha256: sha256(&id),
            reply: id,
        }));
        Ok(())
    }
}

/// The version of a supplier's record that this case has read.
fn seen_in(notebook: &Notebook, id: &SupplierId) -> Result<Supplier, ToolError> {
    let entries = notebook.entries();
    let seen = entries.records.values().find_map(|record| match record {
        Record::Supplier { supplier } if supplier.id == *id => Some((**supplier).clone()),
        _ => None,
    });
    seen.ok_or_else(|| ToolError::Invalid("this case has not read that supplier's record".into()))
}
