//! Sizes and times as people type them.

use std::time::Duration;

/// A positive number, and its unit in lower case.
fn quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    Some((number.parse().ok().filter(|&number| number > 0.0)?, unit.trim().to_lowercase()))
}

/// `2G`, `512MB`, `1.5GiB`. Every unit is a power of 1024.
pub fn bytes(text: &str) -> Result<usize, &'static str> {
    const EXPECTED: &str = "expected a positive size with a unit, such as 500M or 2G";
    let (number, unit) = quantity(text).ok_or(EXPECTED)?;
    let is = |prefix: &&str| ["", "b", "ib"].iter().any(|suffix| unit == format!("{prefix}{suffix}"));
    let bytes = number * 1024f64.powi(["", "k", "m", "g", "t"].iter().position(is).ok_or(EXPECTED)? as i32);
    // A small bare number most likely means gigabytes or megabytes, and no work fits in so few bytes.
    if unit.is_empty() && bytes < 65536.0 { Err(EXPECTED) } else { Ok(bytes as usize) }
}

/// `60s`, `0.5`, `250ms`, `10m`, `2h`, `1d`. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    const EXPECTED: &str = "expected a positive time, such as 500ms, 60s, 10m or 2h";
    let (number, unit) = quantity(text).ok_or(EXPECTED)?;
    let seconds = match unit.as_str() {
        "ms" => 0.001,
        "" | "s" | "sec" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        "d" => 86400.0,
        _ => return Err(EXPECTED),
    };
    Ok(Duration::try_from_secs_f64(number * seconds).unwrap_or(Duration::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        assert_eq!(
            ["2G", "512mb", "1.5 GiB", "64k", "1048576"].map(bytes),
            [2 << 30, 512 << 20, 3 << 29, 1 << 16, 1 << 20].map(Ok)
        );
        assert_eq!(bytes("99999999999999999999T"), Ok(usize::MAX));
        assert!(
            ["", "2", "0G", "-1G", "2X", "G", "1.2.3M", "inf"].into_iter().all(|text| bytes(text).is_err())
        );
    }

    #[test]
    fn times() {
        assert_eq!(
            ["60s", "0.5", "250ms", "2m", "1h"].map(duration),
            [60_000, 500, 250, 120_000, 3_600_000].map(|ms| Ok(Duration::from_millis(ms)))
        );
        assert_eq!(duration(&"9".repeat(400)), Ok(Duration::MAX));
        assert!(["", "0", "-1s", "soon", "1y", "nan"].into_iter().all(|text| duration(text).is_err()));
    }
}
