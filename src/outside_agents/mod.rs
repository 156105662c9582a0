//! What an agent outside Countersign can do with an API token.
