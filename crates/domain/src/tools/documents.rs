//! Reading the case's documents, and drafting our own.

use alloc::sync::Arc;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::tool;
use crate::{account::Account, id::SupplierId, message::Message, prelude::*};

/// Takes no argument: the token reaches the case in hand and no other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReadDocument {}

tool!("read_document" needs DocumentRead: ReadDocument => Arc<Message>);

/// There is no field for a contact: the host takes those from the supplier's file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GenerateCallbackSheet {
    pub supplier_id: Option<SupplierId>,
    pub unverified_accounts: Vec<Account>,
}

/// What a person needs in order to confirm an account by telephone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallbackSheet {
    /// `None` for a supplier that is not on file, whose number must be found independently.
    pub supplier_id: Option<SupplierId>,
    pub supplier_name: Option<String>,
    pub phones_on_file: Vec<String>,
    pub accounts_on_file: Vec<Account>,
    pub unverified_accounts: Vec<Account>,
}

tool!("generate_callback_sheet" needs DocumentGenerate: GenerateCallbackSheet => CallbackSheet);

/// There is no field that could send or sign the envelope.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PrepareEnvelope {
    pub supplier_id: SupplierId,
    /// Which of the supplier's verified accounts the invoice shows, if it shows one.
    pub account: Option<Account>,
}

/// A draft payment authorisation. It has no force until a person signs it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Envelope {
    pub supplier_id: SupplierId,
    pub supplier_version: u32,
    pub payee: String,
    /// From the supplier's file. `None` where a person has to choose or verify one.
    pub account: Option<Account>,
    pub invoice_number: Option<String>,
    pub amount: Option<Decimal>,
    pub currency: Option<String>,
}

tool!("prepare_envelope" needs EnvelopePrepare: PrepareEnvelope => Envelope);

/// Leaves the prepared envelope with the team's eSign service, as a draft that a person can send.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DraftEsignEnvelope {}

tool!("draft_esign_envelope" needs EnvelopePrepare: DraftEsignEnvelope => ());
