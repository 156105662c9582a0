//! The signals that the agents' `extractor` module raises.

use crate::signal::{Signal, Weight};

pub static UNREADABLE: Signal = Signal {
    name: "unreadable_document",
    weight: Weight::Hold,
    meaning: "A document, or a part of one, could not be read, so it may show an account that was not checked.",
    next_step: "Open it yourself and compare any account in it with the supplier's file, or ask for a plain PDF.",
};

pub static ILLEGIBLE: Signal = Signal {
    name: "illegible_document",
    weight: Weight::Hold,
    meaning: "A document opened, but too little could be made out in it.",
    next_step: "Look at it yourself and, if it is an invoice, ask the supplier for a clearer copy.",
};

pub static TOTALS_DIFFER: Signal = Signal {
    name: "totals_differ",
    weight: Weight::Hold,
    meaning: "The invoice's page and its XML state different totals.",
    next_step: "Ask the supplier, at a contact on file, which total is right and for a corrected invoice.",
};

pub static UNKNOWN_XML: Signal = Signal {
    name: "unknown_xml",
    weight: Weight::Hold,
    meaning: "An XML file is in a format that we do not read, so what it asks for was not checked.",
    next_step: "If it is an invoice, ask the supplier for a PDF, or for UBL or CII (Peppol, XRechnung, Factur-X).",
};

pub static AMOUNTS_TO_PAY_DIFFER: Signal = Signal {
    name: "amounts_to_pay_differ",
    weight: Weight::Hold,
    meaning: "The invoice's page and its XML or QR code ask for different amounts.",
    next_step: "Ask the supplier, at a contact on file, which is right and for a corrected invoice.",
};

pub static CURRENCIES_DIFFER: Signal = Signal {
    name: "currencies_differ",
    weight: Weight::Hold,
    meaning: "The invoice's page and its XML or QR code are in different currencies.",
    next_step: "Ask the supplier, at a contact on file, which is right and for a corrected invoice.",
};

pub static INVOICE_NUMBERS_DIFFER: Signal = Signal {
    name: "invoice_numbers_differ",
    weight: Weight::Hold,
    meaning: "The invoice's page and its XML or QR code give different invoice numbers.",
    next_step: "Ask the supplier, at a contact on file, which is right and for a corrected invoice.",
};

pub static PAYMENT_VALUES_DIFFER: Signal = Signal {
    name: "payment_values_differ",
    weight: Weight::Hold,
    meaning: "The invoice's page and its XML or QR code differ in the reference, the payee or the kind of document.",
    next_step: "Ask the supplier, at a contact on file, which is right and for a corrected invoice.",
};

pub static AMOUNT_DUE_UNEXPLAINED: Signal = Signal {
    name: "amount_due_unexplained",
    weight: Weight::Hold,
    meaning: "An electronic invoice asks for more than its own total leaves to pay, or in another currency.",
    next_step: "Ask the supplier, at a contact on file, what is owed and for a corrected invoice.",
};

pub static SEVERAL_INVOICES: Signal = Signal {
    name: "several_invoices",
    weight: Weight::Hold,
    meaning: "One file holds several invoices that we could not safely take apart, so the number that was read may not belong with the amount.",
    next_step: "Split the file and send in each invoice by itself, or ask the supplier to. Then close this case.",
};

pub static BILLED_TO_ANOTHER_COMPANY: Signal = Signal {
    name: "billed_to_another_company",
    weight: Weight::Hold,
    meaning: "The bill is addressed to a company that is not one of ours.",
    next_step: "If it is ours to pay, ask the supplier to address it to the right company. Otherwise reject it.",
};

pub static SETTLEMENT_UNCLEAR: Signal = Signal {
    name: "settlement_unclear",
    weight: Weight::Hold,
    meaning: "The bill or its mail speaks of a direct debit or of a payment, and we cannot tell whether a transfer is still wanted.",
    next_step: "Look at the bank statement or ask the supplier, so that it is not paid twice.",
};

pub static ARREARS_INCLUDED: Signal = Signal {
    name: "arrears_included",
    weight: Weight::Hold,
    meaning: "The amount includes a balance that was brought forward from earlier bills.",
    next_step: "If we have those bills, correct the amount to the new charges alone.",
};

pub static COLLECTION_FAILED: Signal = Signal {
    name: "collection_failed",
    weight: Weight::Hold,
    meaning: "The supplier says that a direct debit or a card payment failed, and asks for a transfer.",
    next_step: "Look at the bank statement. If the money did not leave, record that the bill is to be paid by us.",
};

pub static DEDUCTION_UNCLEAR: Signal = Signal {
    name: "deduction_unclear",
    weight: Weight::Hold,
    meaning: "The bill shows a deposit, a payment or a withholding, but not what is left to pay.",
    next_step: "Work out what is left, and correct the amount if it is not the total.",
};

pub static AMOUNT_UNCLEAR: Signal = Signal {
    name: "amount_unclear",
    weight: Weight::Hold,
    meaning: "Two figures are about equally likely to be the amount to pay.",
    next_step: "Look at both on the page, and enter the right amount.",
};

pub static AMOUNT_IMPOSSIBLE: Signal = Signal {
    name: "amount_impossible",
    weight: Weight::Hold,
    meaning: "The amount to pay has more decimals than its currency, so it was probably misread.",
    next_step: "Look at the page, and enter the right amount.",
};

pub static INVOICE_NUMBER_UNCLEAR: Signal = Signal {
    name: "invoice_number_unclear",
    weight: Weight::Hold,
    meaning: "Two numbers are about equally likely to be the invoice's, so neither was taken.",
    next_step: "Look at both on the page, and enter the right number.",
};

pub static VALUE_UNCLEAR: Signal = Signal {
    name: "value_unclear",
    weight: Weight::Note,
    meaning: "Two values are about equally likely for a field that does not decide the payment, so neither was taken.",
    next_step: "Look at both on the page if you need the value.",
};

pub static AMOUNT_UNCORROBORATED: Signal = Signal {
    name: "amount_uncorroborated",
    weight: Weight::Note,
    meaning: "Nothing confirms the amount to pay: no sum on the page, no XML, no QR code and no covering mail.",
    next_step: "Compare the amount with the page before you sign.",
};

pub static ALL: &[&Signal] = &[
    &UNREADABLE,
    &ILLEGIBLE,
    &TOTALS_DIFFER,
    &UNKNOWN_XML,
    &AMOUNTS_TO_PAY_DIFFER,
    &CURRENCIES_DIFFER,
    &INVOICE_NUMBERS_DIFFER,
    &PAYMENT_VALUES_DIFFER,
    &AMOUNT_DUE_UNEXPLAINED,
    &SEVERAL_INVOICES,
    &BILLED_TO_ANOTHER_COMPANY,
    &SETTLEMENT_UNCLEAR,
    &DEDUCTION_UNCLEAR,
    &ARREARS_INCLUDED,
    &COLLECTION_FAILED,
    &AMOUNT_UNCLEAR,
    &AMOUNT_IMPOSSIBLE,
    &INVOICE_NUMBER_UNCLEAR,
    &VALUE_UNCLEAR,
    &AMOUNT_UNCORROBORATED,
];
