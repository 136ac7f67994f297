//! The terminal: results go to standard output, progress and notices to standard error.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use grn::{Error, Observer, Result};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
/// Short work shows no progress at all.
static NEXT_PROGRESS: LazyLock<Mutex<Instant>> = LazyLock::new(|| Mutex::new(Instant::now() + Duration::from_secs(1)));

/// When each stage was first shown, and how far it had come.
static FIRST_SEEN: Mutex<BTreeMap<String, (Instant, usize)>> = Mutex::new(BTreeMap::new());

/// Shows progress and notices, and passes on Ctrl-C.
pub struct Console;

impl Observer for Console {
    fn progress(&self, stage: &str, done: usize, total: usize) {
        let Ok(mut next) = NEXT_PROGRESS.try_lock() else { return };
        if Instant::now() < *next || !tracing::enabled!(Level::INFO) {
            return;
        }
        let left =
            time_left(stage, done, total).map_or(String::new(), |left| format!(", up to {} left", HumanDuration(left)));
        if !io::stderr().is_terminal() {
            *next = Instant::now() + Duration::from_secs(5);
            let steps = if total > 1 { format!(": {done} of {total}") } else { String::new() };
            return tracing::info!("{stage}{steps}{left}");
        }
        *next = Instant::now() + Duration::from_millis(100);
        if let (Ok(mut bar), Ok(style)) = (BAR.lock(), ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}"))
        {
            let bar = bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style));
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(format!("{stage}{left}"));
        }
    }

    fn notice(&self, text: String) {
        tracing::warn!("{text}");
    }

    fn interrupted(&self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed)
    }
}

/// At the pace so far. A stage that converges ends sooner.
fn time_left(stage: &str, done: usize, total: usize) -> Option<Duration> {
    let mut stages = FIRST_SEEN.lock().ok()?;
    let first = stages.entry(stage.into()).or_insert((Instant::now(), done));
    if done < first.1 {
        *first = (Instant::now(), done);
    }
    (done > first.1).then(|| first.0.elapsed().mul_f64(total.saturating_sub(done) as f64 / (done - first.1) as f64))
}

/// Sets up logging, and stopping on Ctrl-C, SIGTERM and SIGHUP.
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
    keeping_nohup(stop_on_signals);
}

fn stop_on_signals() {
    let _ = ctrlc::set_handler(|| {
        INTERRUPTED.store(true, Ordering::Relaxed);
        // Work that reports progress stops by itself at once. Other work is cut short, which output folders survive.
        std::thread::sleep(Duration::from_secs(2));
        std::process::exit(fail(&Error::Interrupted).into());
    });
}

/// Does `install`, after which a hangup is still ignored if it was before.
fn keeping_nohup(install: fn()) {
    // SAFETY: ignoring a signal runs no code.
    #[cfg(unix)]
    let ignore_hangups = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    #[cfg(unix)]
    let was_ignored = ignore_hangups() == libc::SIG_IGN;
    install();
    #[cfg(unix)]
    if was_ignored {
        ignore_hangups();
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_pace() {
        let earlier = Instant::now() - Duration::from_secs(10);
        FIRST_SEEN.lock().unwrap().insert("sweeps".into(), (earlier, 10));
        assert!(time_left("sweeps", 20, 80).unwrap() >= Duration::from_secs(60));
        assert_eq!([time_left("sweeps", 5, 80), time_left("other", 5, 80)], [None; 2]);
    }
}
