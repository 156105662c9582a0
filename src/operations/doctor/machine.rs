//! What the system offers for reading files.

use std::{io::ErrorKind, process::Command};

use anyhow::{Context, ensure};
use countersign_reader::{Options, sandbox::Confinement};

use super::{Health, Report};
use crate::{config::Config, sandbox};

pub(super) fn examine(config: &Config, report: &mut Report) {
    report.check("ocr", ocr(config));
    report.check("sandbox", confinement(config));
}

fn ocr(config: &Config) -> anyhow::Result<(Health, String)> {
    let without = |why| Ok((Health::Missing, format!("{why}, so a scan is held at review")));
    if !config.ocr.enabled {
        return without("it is switched off");
    }
    let listed = match Command::new("tesseract").arg("--list-langs").output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return without("tesseract is not installed");
        }
        listed => listed.context("cannot run tesseract")?,
    };
    ensure!(listed.status.success(), "`tesseract --list-langs` fails");
    let listed = String::from_utf8_lossy(&listed.stdout);
    // After a heading come the languages, and `osd`, which is none.
    match listed.lines().skip(1).filter(|name| *name != "osd").collect::<Vec<_>>().join(", ") {
        languages if languages.is_empty() => without("tesseract has no language installed"),
        languages => Ok((Health::Ok, format!("tesseract, with {languages}"))),
    }
}

fn confinement(config: &Config) -> anyhow::Result<(Health, String)> {
    let pool = sandbox::pool(&Options { ocr: config.ocr.enabled });
    let confinement = pool.context("this program has no sandbox")?.confinement();
    let Confinement { memory, files, network } = confinement.context("cannot start a parser")?;
    let limits = [("memory", memory), ("files", files), ("the network", network)];
    let open: Vec<_> = limits.iter().filter(|(_, held)| !held).map(|(name, _)| *name).collect();
    Ok(if open.is_empty() {
        (Health::Ok, "parsers have limited time and memory, no files and no network".into())
    } else {
        let open = open.join(", ");
        (Health::Missing, format!("this system does not restrict a parser's use of {open}"))
    })
}
