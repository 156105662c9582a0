//! The signals that the agents' `public_record` module raises.
//!
//! None is deception: honest firms trade under other names, lapse and file late, and an oddity
//! would make every such newcomer `high`.

use crate::signal::{Signal, Weight};

pub static SANCTIONED: Signal = Signal {
    name: "sanctioned",
    weight: Weight::Decisive,
    meaning: "The supplier is on a sanctions list.",
    next_step: "Do not pay or contact the supplier. Pass the case to your compliance officer.",
};

pub static POSSIBLY_SANCTIONED: Signal = Signal {
    name: "possibly_sanctioned",
    weight: Weight::Hold,
    meaning: "A sanctions list has a closely matching name, and too little is known to tell the two apart.",
    next_step: "Compare the entry with the supplier's country, address and registration number.",
};

pub static COMPANY_CLOSED: Signal = Signal {
    name: "company_closed",
    weight: Weight::Hold,
    meaning: "A register shows the supplier as dissolved or no longer active.",
    next_step: "Call the number on file, and ask which company is owed the money.",
};

pub static COMPANY_INSOLVENT: Signal = Signal {
    name: "company_insolvent",
    weight: Weight::Hold,
    meaning: "A register shows the supplier in liquidation, administration or receivership.",
    next_step: "Ask the practitioner named in the register who is to be paid.",
};

pub static ADVERSE_NEWS: Signal = Signal {
    name: "adverse_news",
    weight: Weight::Hold,
    meaning: "A news story names this very company together with fraud, sanctions or insolvency.",
    next_step: "Read the story before you approve the supplier or its account.",
};

pub static COMPANY_REGISTERED: Signal = Signal {
    name: "company_registered",
    weight: Weight::Note,
    meaning: "A register lists the supplier. That does not show who sent the invoice.",
    next_step: "None.",
};

pub static COMPANY_NEW: Signal = Signal {
    name: "company_new",
    weight: Weight::Note,
    meaning: "The supplier was incorporated in the last six months.",
    next_step: "Check that someone here ordered from it.",
};

pub static STRIKE_OFF_PROPOSED: Signal = Signal {
    name: "strike_off_proposed",
    weight: Weight::Note,
    meaning: "The register proposes to strike the supplier off, as it does when a filing is late.",
    next_step: "Mention it to whoever manages the supplier.",
};

pub static NAMESAKE: Signal = Signal {
    name: "namesake",
    weight: Weight::Note,
    meaning: "A record has a similar name, but is another company's, or cannot be shown to be the supplier's.",
    next_step: "None: it does not count for or against the supplier.",
};

pub static VAT_NUMBER_VALID: Signal = Signal {
    name: "vat_number_valid",
    weight: Weight::Note,
    meaning: "VIES confirms the VAT number. Anyone can copy one onto an invoice.",
    next_step: "None.",
};

pub static VAT_NUMBER_NOT_VALID: Signal = Signal {
    name: "vat_number_not_valid",
    weight: Weight::Note,
    meaning: "VIES does not know the VAT number, which is also so for firms that trade only at home.",
    next_step: "Ask the supplier for proof of registration before you reclaim the tax.",
};

pub static VAT_NUMBER_OTHER_HOLDER: Signal = Signal {
    name: "vat_number_other_holder",
    weight: Weight::Note,
    meaning: "The VAT number is held under another name, as for a sole trader or a VAT group.",
    next_step: "Ask how the holder is related to the supplier.",
};

pub static OFFICIAL_SITE: Signal = Signal {
    name: "official_site",
    weight: Weight::Note,
    meaning: "A web search gives this site for a business of the supplier's name.",
    next_step: "Compare it with the sender's domain.",
};

pub static ADDRESS_FOUND: Signal = Signal {
    name: "address_found",
    weight: Weight::Note,
    meaning: "A map shows a business of the supplier's name at its address.",
    next_step: "None.",
};

pub(crate) static ALL: &[&Signal] = &[
    &SANCTIONED,
    &POSSIBLY_SANCTIONED,
    &COMPANY_CLOSED,
    &COMPANY_INSOLVENT,
    &ADVERSE_NEWS,
    &COMPANY_REGISTERED,
    &COMPANY_NEW,
    &STRIKE_OFF_PROPOSED,
    &NAMESAKE,
    &VAT_NUMBER_VALID,
    &VAT_NUMBER_NOT_VALID,
    &VAT_NUMBER_OTHER_HOLDER,
    &OFFICIAL_SITE,
    &ADDRESS_FOUND,
];
