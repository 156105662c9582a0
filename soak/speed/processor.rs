//! The processor time of a whole investigation, against that of only listing a PDF's words.

use std::{
    fs,
    path::{Path, PathBuf},
    slice,
};

use anyhow::{Context, ensure};
use countersign_corpus::Size;
use countersign_domain::message::Format;
use tokio::process::Command;

use super::{
    figure::{Figure, Mark},
    inbox, turn_about,
};
use crate::{installation::Installation, program};

const GENERATED_MAILS: usize = 100;
const DENSE_OF_EACH_LENGTH: usize = 8;
const SCANS: usize = 8;
/// Linux reports processor time in hundredths of a second.
const TICK_MS: f64 = 10.0;

pub(super) async fn against_pdftotext(
    folder: Option<&Path>,
    rounds: usize,
) -> anyhow::Result<Vec<Figure>> {
    let generator = inbox::of_messages(GENERATED_MAILS);
    let installation = inbox::install(&generator).await?;
    if folder.is_none() {
        unpack_pdfs(inbox::mails(&generator), installation.home())?;
    }
    let pdfs = pdfs_in(folder.unwrap_or(installation.home()))?;

    let [together, apart, theirs] = turn_about(rounds, async |_| {
        let one_by_one = pdfs.iter().map(|pdf| investigate(&installation, slice::from_ref(pdf)));
        let totals = [
            milliseconds([investigate(&installation, &pdfs)]).await?,
            milliseconds(one_by_one).await?,
            milliseconds(pdfs.iter().map(|pdf| list_words(pdf))).await?,
        ];
        Ok(totals.map(|total| total / pdfs.len() as f64))
    })
    .await?;
    let unit = format!("ms for each of {} PDFs", pdfs.len());
    let mark = Some(Mark::AtMost(0.6));
    Ok(vec![
        Figure::ratio("Processor time against `pdftotext -bbox`", [together, theirs], &unit, mark),
        Figure::ratio(
            "  with `investigate` too started for each file",
            [apart, theirs],
            &unit,
            Some(Mark::AtMost(1.2)),
        ),
    ])
}

pub(super) async fn on_dense_documents(rounds: usize) -> anyhow::Result<Vec<Figure>> {
    let installation = inbox::install(&inbox::generator(Size::default())).await?;
    for pages in 3..=10 {
        let generator = inbox::generator(Size { pages, ..Size::default() });
        unpack_pdfs(inbox::plain_mails(&generator, DENSE_OF_EACH_LENGTH), installation.home())?;
    }
    let pdfs = pdfs_in(installation.home())?;
    let times = side_by_side(rounds, &installation, &pdfs, list_words).await?;
    let unit = format!("ms for each of {} PDFs", pdfs.len());
    Ok(vec![Figure::ratio(
        "Processor time on three to ten dense pages",
        times,
        &unit,
        Some(Mark::AtMost(0.8)),
    )])
}

pub(super) async fn against_tesseract(rounds: usize) -> anyhow::Result<Vec<Figure>> {
    let generator = inbox::generator(Size::default());
    let installation = Installation::new(generator.world(), "").await?;
    unpack_pdfs(inbox::plain_mails(&generator, SCANS), installation.home())?;
    let mut scans = Vec::new();
    for pdf in pdfs_in(installation.home())? {
        let mut scanner = Command::new("pdftoppm");
        scanner
            .args(["-r", "300", "-gray", "-png", "-singlefile"])
            .arg(&pdf)
            .arg(pdf.with_extension(""));
        program::output(&mut scanner).await?;
        scans.push(pdf.with_extension("png"));
    }
    let times = side_by_side(rounds, &installation, &scans, recognise).await?;
    Ok(vec![Figure::ratio(
        "A scanned page against `tesseract` alone",
        times,
        "ms",
        Some(Mark::AtMost(1.2)),
    )])
}

/// For each file: our time on all of them at once, and that of a program started for each.
async fn side_by_side(
    rounds: usize,
    installation: &Installation,
    files: &[PathBuf],
    theirs: fn(&Path) -> Command,
) -> anyhow::Result<[f64; 2]> {
    turn_about(rounds, async |_| {
        let totals = [
            milliseconds([investigate(installation, files)]).await?,
            milliseconds(files.iter().map(|file| theirs(file))).await?,
        ];
        Ok(totals.map(|total| total / files.len() as f64))
    })
    .await
}

/// In English, and on one thread as we run it, since its threads spin while they wait.
fn recognise(scan: &Path) -> Command {
    let mut command = Command::new("tesseract");
    command.arg(scan).arg("stdout").env("OMP_THREAD_LIMIT", "1");
    command
}

fn investigate(installation: &Installation, pdfs: &[PathBuf]) -> Command {
    let mut command = installation.at_home(Command::new(&installation.program));
    command.args(["investigate", "--json"]).args(pdfs);
    command
}

fn list_words(pdf: &Path) -> Command {
    let mut command = Command::new("pdftotext");
    command.arg("-bbox").arg(pdf).arg("-");
    command
}

async fn milliseconds(commands: impl IntoIterator<Item = Command>) -> anyhow::Result<f64> {
    let before = ticks_of_ended_children()?;
    for mut command in commands {
        program::output(&mut command).await?;
    }
    Ok((ticks_of_ended_children()? - before) as f64 * TICK_MS)
}

fn ticks_of_ended_children() -> anyhow::Result<u64> {
    let stat = fs::read_to_string("/proc/self/stat").context("this needs Linux's /proc")?;
    children_ticks(&stat).context("/proc/self/stat cannot be read")
}

/// `cutime` and `cstime`, fields 16 and 17 of proc_pid_stat(5). They include the children's own.
fn children_ticks(stat: &str) -> Option<u64> {
    let (_, from_third) = stat.rsplit_once(')')?;
    from_third.split_whitespace().skip(16 - 3).take(2).map(|ticks| ticks.parse::<u64>().ok()).sum()
}

fn pdfs_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let listed = folder.canonicalize().and_then(fs::read_dir);
    let entries = listed.with_context(|| format!("cannot list {}", folder.display()))?;
    let mut pdfs: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    pdfs.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pdf")));
    pdfs.sort();
    ensure!(!pdfs.is_empty(), "there is no PDF in {}", folder.display());
    Ok(pdfs)
}

/// Leaves out the damaged ones, which `pdftotext` refuses.
fn unpack_pdfs(mails: Vec<Vec<u8>>, folder: &Path) -> anyhow::Result<()> {
    for mail in mails {
        let message = countersign_reader::read(&mail, &countersign_reader::Options { ocr: false });
        for pdf in message.documents.iter().filter(|it| it.format == Format::Pdf) {
            if let Some(bytes) = countersign_reader::attachment(&mail, &pdf.sha256)
                && pdf.gaps.is_empty()
            {
                fs::write(folder.join(format!("{}.pdf", pdf.sha256)), bytes)?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_childrens_time_is_found_whatever_the_program_is_called() {
        let stat = "71 (a) b) S 1 71 71 0 -1 4194560 90 80 7 6 11 13 500 40 20 0 3 0 1234";
        assert_eq!(super::children_ticks(stat), Some(540));
    }
}
