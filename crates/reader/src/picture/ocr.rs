//! Runs the `tesseract` program, by pipe.

use std::{
    cell::Cell,
    io::{self, Read, Write},
    process::{Command, Stdio},
    sync::{OnceLock, mpsc},
    thread,
    time::Duration,
};

use image::GrayImage;
use kurbo::Rect;

use super::lettering::median;
use crate::{
    canvas::{PHRASE_GAP, Phrase},
    limits,
};

pub(crate) const PROGRAM: &str = "tesseract";
/// Names the folder of language data, where that is not the usual one.
pub(crate) const DATA_VARIABLE: &str = "TESSDATA_PREFIX";
const LANGUAGES: [&str; 7] = ["eng", "deu", "fra", "nld", "spa", "ita", "pol"];
/// One block of lines. Left to find columns itself, tesseract drops lone figures in tables.
const SEGMENTATION: &str = "6";
/// Tesseract's confidence, out of 100, below which a word is a guess.
const DOUBTFUL: f32 = 40.0;
/// Characters. Among fewer, a stamp or a logo would weigh too much.
const FEWEST_ON_A_PAGE: usize = 200;
/// In pixels. What is lower and is read as letters is the remains of a rule.
const LOWEST_LETTER: f64 = 6.0;
/// The height of a word's ink, in ems.
const INK_HEIGHT: f64 = 0.72;
/// In heights of its ink.
const DIGIT_WIDTH: f64 = 0.75;

/// One message's use of OCR.
pub(crate) struct Ocr {
    enabled: bool,
    runs: Cell<usize>,
    /// Called before each run, which may take long.
    announce: fn(),
}

/// What was read, in pixels.
pub(super) struct Recognised {
    pub phrases: Vec<Phrase>,
    /// How many of its characters are not guesses, and how many are.
    pub sure: usize,
    pub doubtful: usize,
}

impl Recognised {
    /// Whether more than a third of a page of text is guesses.
    pub(super) fn is_blurred(&self) -> bool {
        self.sure + self.doubtful >= FEWEST_ON_A_PAGE && 2 * self.doubtful > self.sure
    }
}

struct Word<'a> {
    /// Its block, paragraph and line.
    line: [&'a str; 3],
    area: Rect,
    confidence: f32,
    text: &'a str,
}

impl Ocr {
    pub(crate) fn new(enabled: bool, announce: fn()) -> Self {
        Self { enabled, runs: Cell::new(0), announce }
    }

    /// The languages that it reads, if it can run once more. The error is the cause of a gap.
    pub(crate) fn available(&self) -> Result<&'static str, String> {
        let (state, remedy) = match self.enabled.then(languages) {
            Some(Some(languages)) if self.runs.get() < limits::OCR_RUNS => return Ok(languages),
            Some(Some(_)) => {
                let most = limits::OCR_RUNS;
                return Err(format!("the message is past the limit of {most} scanned pages"));
            }
            Some(None) => ("not installed", "install tesseract, with its English data"),
            None => ("switched off", "install tesseract and set `enabled = true` under `[ocr]`"),
        };
        Err(format!("its text is a picture and OCR is {state} ({remedy})"))
    }

    pub(super) fn read(&self, picture: &GrayImage) -> Result<Recognised, String> {
        let languages = self.available()?;
        self.runs.update(|runs| runs + 1);
        (self.announce)();

        let header = format!("P5 {} {} 255\n", picture.width(), picture.height());
        let arguments = [
            "stdin",
            "stdout",
            "-l",
            languages,
            "--psm",
            SEGMENTATION,
            "--dpi",
            "300",
            "-c",
            "tessedit_create_tsv=1",
        ];
        match run(&arguments, [header.as_bytes(), picture].concat()) {
            Ok(table) => Ok(parse(&table)),
            Err(error) if error.kind() == io::ErrorKind::TimedOut => {
                Err(format!("OCR took longer than the limit of {} seconds", limits::OCR_SECONDS))
            }
            Err(_) => Err("tesseract failed on it".into()),
        }
    }
}

/// Those of our languages that are installed, as tesseract wants them named.
fn languages() -> Option<&'static str> {
    static INSTALLED: OnceLock<String> = OnceLock::new();
    if INSTALLED.get().is_none() {
        let listed = run(&["--list-langs"], Vec::new()).ok()?;
        let ours: Vec<_> =
            LANGUAGES.into_iter().filter(|ours| listed.lines().any(|line| line == *ours)).collect();
        ours.first()?;
        INSTALLED.get_or_init(|| ours.join("+"));
    }
    INSTALLED.get().map(String::as_str)
}

fn run(arguments: &[&str], input: Vec<u8>) -> io::Result<String> {
    let mut command = Command::new(PROGRAM);
    // Its threads spin against each other as soon as two pages are read at once.
    command.args(arguments).env("OMP_THREAD_LIMIT", "1");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (mut stdin, mut stdout) =
        child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        // Tesseract reads all of its input before it writes anything.
        let written = stdin.write_all(&input);
        drop(stdin);
        let mut output = String::new();
        sender.send(written.and_then(|()| stdout.read_to_string(&mut output)).map(|_| output))
    });
    let output =
        receiver.recv_timeout(Duration::from_secs(limits::OCR_SECONDS)).unwrap_or_else(|_| {
            child.kill()?;
            Err(io::ErrorKind::TimedOut.into())
        });
    let succeeded = child.wait()?.success();
    output.and_then(|output| if succeeded { Ok(output) } else { Err(io::ErrorKind::Other.into()) })
}

pub(super) fn parse(table: &str) -> Recognised {
    let words: Vec<_> = table.lines().filter_map(Word::parse).collect();
    let characters =
        |sure| words.iter().filter(|word| word.is_sure() == sure).map(|word| word.text.len()).sum();
    let phrases = words.chunk_by(|a, b| a.line == b.line).flat_map(|line| {
        let em = |words: &[Word]| {
            median(words.iter().map(|word| word.area.height())).unwrap_or(0.0) / INK_HEIGHT
        };
        let widest = PHRASE_GAP * em(line);
        let phrases = line.chunk_by(move |a, b| b.area.x0 - a.area.x1 <= widest);
        phrases.filter(|words| words.iter().any(Word::says_something)).map(move |words| Phrase {
            words: words.iter().map(|word| (word.without_echo(), word.area)).collect(),
            size: em(words),
            bold: false,
        })
    });
    Recognised { phrases: phrases.collect(), sure: characters(true), doubtful: characters(false) }
}

impl<'a> Word<'a> {
    fn parse(row: &'a str) -> Option<Self> {
        let cells: Vec<_> = row.split('\t').collect();
        let ["5", _, block, paragraph, line, _, left, top, width, height, confidence, text] =
            cells[..]
        else {
            return None;
        };
        let [left, top, width, height] =
            [left, top, width, height].map(|cell| cell.parse::<f64>().ok());
        // The rules of a table are read as bars.
        let text = Some(text.trim_matches([' ', '|'])).filter(|text| !text.is_empty())?;
        let area = Rect::from_origin_size((left?, top?), (width?, height?));
        if area.height() < LOWEST_LETTER && text.chars().any(char::is_alphabetic) {
            return None;
        }
        Some(Self {
            line: [block, paragraph, line],
            area,
            confidence: confidence.parse().ok()?,
            text,
        })
    }

    /// Tesseract may give one zero twice, as a letter and as a digit. The word is then too narrow.
    fn without_echo(&self) -> String {
        let is_figure = self.text.bytes().all(|it| it.is_ascii_digit() || it == b'O');
        let room = self.area.width() / self.area.height() / DIGIT_WIDTH;
        let is_crowded = is_figure && room < self.text.len() as f64 - 0.75;
        let echo = ["O0", "0O"].into_iter().find(|pair| is_crowded && self.text.contains(pair));
        echo.map_or_else(|| self.text.into(), |pair| self.text.replacen(pair, "0", 1))
    }

    fn is_sure(&self) -> bool {
        self.confidence >= DOUBTFUL
    }

    /// Tesseract doubts every long number, since no dictionary has it, so those are always kept.
    fn says_something(&self) -> bool {
        self.is_sure() || self.text.bytes().filter(u8::is_ascii_digit).count() > 1
    }
}

#[cfg(test)]
mod tests {
    use super::{Ocr, limits};

    #[test]
    #[ignore = "needs tesseract"]
    fn the_limit_is_known_before_a_page_is_prepared() {
        let ocr = Ocr::new(true, || ());
        ocr.runs.set(limits::OCR_RUNS - 1);
        assert!(ocr.available().is_ok());
        ocr.runs.set(limits::OCR_RUNS);
        assert!(ocr.available().unwrap_err().contains("500 scanned pages"));
    }

    #[test]
    fn a_zero_that_is_given_twice_counts_once() {
        for (width, expected) in [(35, "00"), (53, "O00")] {
            let read = super::parse(&format!("5\t1\t1\t1\t1\t1\t0\t0\t{width}\t24\t90\tO00"));
            assert_eq!(read.phrases[0].words[0].0, expected);
        }
    }

    #[test]
    fn a_page_is_blurred_once_a_third_of_it_is_guesses() {
        let words = |count, confidence| {
            format!("5\t1\t1\t1\t1\t1\t0\t0\t90\t24\t{confidence}\thinge\n").repeat(count)
        };
        for (sure, guessed, is_blurred) in [(40, 10, false), (30, 20, true), (3, 9, false)] {
            let read = super::parse(&(words(sure, 90) + &words(guessed, 20)));
            assert_eq!(read.is_blurred(), is_blurred, "{sure} {guessed}");
        }
    }

    #[test]
    fn a_sliver_is_no_word_but_may_be_a_dash() {
        let row = |height, text| format!("5\t1\t1\t1\t1\t1\t0\t0\t40\t{height}\t90\t{text}\n");
        let read =
            super::parse(&[row(3, "mt"), row(24, "INV"), row(3, "-"), row(24, "7")].concat());
        let words = read.phrases.iter().flat_map(|phrase| &phrase.words);
        assert_eq!(words.map(|(word, _)| word.as_str()).collect::<Vec<_>>(), ["INV", "-", "7"]);
    }
}
