//! What mail programs write around a forward or a reply, in lower case: English, German, French,
//! Dutch, Spanish, Italian and Polish.

/// The line above a forward in Gmail, Apple Mail, Thunderbird and Yahoo, less its dashes and colon.
pub(super) const FORWARD_MARKERS: &[&str] = &[
    "forwarded message",
    "begin forwarded message",
    "weitergeleitete nachricht",
    "anfang der weitergeleiteten nachricht",
    "message transféré",
    "message transmis",
    "début du message transféré",
    "début du message réexpédié",
    "doorgestuurd bericht",
    "begin doorgestuurd bericht",
    "mensaje reenviado",
    "inicio del mensaje reenviado",
    "messaggio inoltrato",
    "inizio messaggio inoltrato",
    "przekazana wiadomość",
    "wiadomość przekazana",
    "wiadomość przekazana dalej",
    "treść przekazanej wiadomości",
    "początek przekazywanej wiadomości",
    "początek przekazanej wiadomości",
];

/// The line that Outlook and Notes put above the mail that is answered, or forwarded.
pub(super) const REPLY_MARKERS: &[&str] = &[
    "original message",
    "ursprüngliche nachricht",
    "message d'origine",
    "oorspronkelijk bericht",
    "mensaje original",
    "messaggio originale",
    "wiadomość oryginalna",
];

/// Outlook writes the same above a forward as above a reply, so the subject has to tell them apart.
pub(super) const FORWARD_PREFIXES: &[&str] =
    &["fw", "fwd", "wg", "tr", "doorst", "rv", "reenviar", "i", "inoltra", "pd"];

/// The verb in "On Monday, Jo wrote:".
pub(super) const WROTE: &[&str] =
    &["wrote", "schrieb", "a écrit", "schreef", "escribió", "ha scritto", "napisał", "pisze"];

/// Each header, and its captions.
pub(super) const CAPTIONS: &[(&str, &[&str])] = &[
    ("From", &["from", "von", "de", "expéditeur", "van", "da", "mittente", "od", "nadawca"]),
    (
        "Date",
        &[
            "date",
            "sent",
            "datum",
            "gesendet",
            "envoyé",
            "envoyé le",
            "verzonden",
            "fecha",
            "enviado",
            "enviado el",
            "data",
            "inviato",
            "wysłano",
            "wysłane",
        ],
    ),
    (
        "Subject",
        &["subject", "betreff", "objet", "sujet", "onderwerp", "asunto", "oggetto", "temat"],
    ),
    ("To", &["to", "an", "à", "pour", "destinataire", "aan", "para", "a", "do", "dla", "adresat"]),
    ("Cc", &["cc", "kopie", "kopie (cc)", "copie", "copie à", "copia", "dw", "kopia"]),
    (
        "Reply-To",
        &[
            "reply-to",
            "reply to",
            "antwort an",
            "répondre à",
            "antwoord aan",
            "antwoord naar",
            "antwoord-naar",
            "responder a",
            "rispondi a",
            "rispondi-a",
            "odpowiedź-do",
            "odpowiedź do",
            "odpowiedz do",
        ],
    ),
    (
        "Importance",
        &[
            "importance",
            "priorität",
            "wichtigkeit",
            "urgentie",
            "importancia",
            "priorità",
            "ważność",
        ],
    ),
    (
        "Organization",
        &["organization", "organisation", "organisatie", "organización", "organizzazione"],
    ),
];
