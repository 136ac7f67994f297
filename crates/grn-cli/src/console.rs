//! The terminal: results go to standard output, progress and notices to standard error.

use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use grn::{Error, Observer, Result};
use indicatif::{ProgressBar, ProgressStyle};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
/// Short work shows no progress at all.
static NEXT_PROGRESS: LazyLock<Mutex<Instant>> = LazyLock::new(|| Mutex::new(Instant::now() + Duration::from_secs(1)));

/// Shows progress and notices, and passes on Ctrl-C.
pub struct Console;

impl Observer for Console {
    fn progress(&self, stage: &str, done: usize, total: usize) {
        let Ok(mut next) = NEXT_PROGRESS.try_lock() else { return };
        if Instant::now() < *next || !tracing::enabled!(Level::INFO) {
            return;
        }
        if !io::stderr().is_terminal() {
            *next = Instant::now() + Duration::from_secs(5);
            return tracing::info!("{stage}: {done} of {total}");
        }
        *next = Instant::now() + Duration::from_millis(100);
        if let (Ok(mut bar), Ok(style)) = (BAR.lock(), ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}"))
        {
            let bar = bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style));
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(stage.to_owned());
        }
    }

    fn notice(&self, text: String) {
        tracing::warn!("{text}");
    }

    fn interrupted(&self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed)
    }
}

/// Sets up logging and Ctrl-C.
pub fn start(quiet: bool, verbose: bool) {
    LazyLock::force(&NEXT_PROGRESS);
    let level = match (quiet, verbose) {
        (true, _) => Level::ERROR,
        (_, true) => Level::DEBUG,
        _ => Level::INFO,
    };
    let stderr = || {
        finish();
        io::stderr()
    };
    // Both fail only where a program that embeds grn has set its own.
    let _ = tracing_subscriber::fmt()
        .with_max_level(level)
        .log_internal_errors(false)
        .event_format(Plain)
        .with_writer(stderr)
        .try_init();
    let _ = ctrlc::set_handler(|| {
        INTERRUPTED.store(true, Ordering::Relaxed);
        // Work that reports progress stops by itself at once. Other work is cut short, which output folders survive.
        std::thread::sleep(Duration::from_secs(2));
        std::process::exit(fail(&Error::Interrupted).into());
    });
}

/// Takes the progress bar off the screen.
pub fn finish() {
    if let Some(bar) = BAR.lock().ok().and_then(|mut bar| bar.take()) {
        bar.finish_and_clear();
    }
}

/// Prints a result. A reader that has seen enough, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<()> {
    finish();
    match writeln!(io::stdout().lock(), "{text}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("cannot print the result: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Shows an error, and gives the exit status for it.
pub fn fail(error: &Error) -> u8 {
    tracing::error!("{}", error.brief());
    match error {
        Error::File(_) | Error::Failed(_) => 1,
        Error::Usage(_) => 2,
        Error::Interrupted => 130,
    }
}

struct Plain;

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static> FormatEvent<S, N> for Plain {
    fn format_event(&self, context: &FmtContext<'_, S, N>, mut writer: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        match *event.metadata().level() {
            Level::ERROR => write!(writer, "error: ")?,
            Level::WARN => write!(writer, "notice: ")?,
            _ => {}
        }
        context.format_fields(writer.by_ref(), event)?;
        writeln!(writer)
    }
}
