//! Fits a matrix in memory, scores the network and saves it: `cargo run --release --example fit_matrix`.

use grn::{Data, Method, Source, Universe};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // 40 samples, in which `up` and `down` follow `tf`, and `other` does not.
    let wave = |speed: f64| (0..40).map(move |sample| (speed * f64::from(sample)).sin());
    let follower = |gain: f64, speed: f64| wave(1.0).zip(wave(speed)).map(move |(tf, noise)| gain * tf + 0.2 * noise);
    let values = wave(1.0).chain(follower(1.0, 7.9)).chain(follower(-0.8, 4.1)).chain(wave(2.9)).collect();
    let matrix = Source::matrix(["tf", "up", "down", "other"], (1..=40).map(|number| format!("s{number}")), values)?;

    let data = Data::new(matrix).with("regulators", Source::names(["tf", "other"]));
    let result = grn::fit(data, Method::new("sparse").set("fdr", 0.05))?;
    for edge in result.edges().filter(|edge| edge.selected) {
        println!("{} -> {} ({})", edge.regulator, edge.target, edge.sign.symbol());
    }
    let scores = result.score(Source::edges([("tf", "up"), ("tf", "down")]), Universe::All)?;
    println!("Average precision is {:.2}; a random ranking gets {:.2}.", scores.average_precision, scores.random);
    result.save("out/fit_matrix")?;
    println!("Files are in out/fit_matrix; start with report.html.");
    Ok(())
}
