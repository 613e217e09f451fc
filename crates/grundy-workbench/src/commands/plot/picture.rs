//! A picture of rectangles, labels and one grid of cells, and its two formats.

use std::convert::Infallible;
use std::fmt::Write;

use base64::Engine;
use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_9X18};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::text::{Baseline, Text};

pub type Colour = [u8; 3];

pub const PAPER: Colour = [255; 3];
pub const INK: Colour = [34; 3];

/// The size of a letter.
pub const LETTER: [i32; 2] = [9, 18];

/// A grid with more runs of one colour than this is put into an SVG as an image, so that the file stays small.
const MAX_RUNS: usize = 2000;

/// The left, the top, the width and the height.
pub type Area = [i32; 4];

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Middle,
    Right,
}

/// Cells in rows from the top.
pub struct Grid {
    pub size: [usize; 2],
    pub cells: Vec<Colour>,
}

pub struct Picture {
    pub size: [i32; 2],
    pub grid: (Area, Grid),
    /// They are drawn over the grid.
    pub rectangles: Vec<(Area, Colour)>,
    /// Each at the middle of its height.
    pub labels: Vec<([i32; 2], Align, String)>,
}

impl Grid {
    pub fn new(size: [usize; 2]) -> Self {
        Self { size, cells: vec![PAPER; size[0] * size[1]] }
    }

    pub fn fill(&mut self, [left, top, width, height]: Area, colour: Colour) {
        let within =
            |from: i32, len: i32, size: usize| from.max(0) as usize..((from + len).max(0) as usize).min(size);
        for row in within(top, height, self.size[1]) {
            within(left, width, self.size[0])
                .for_each(|column| self.cells[row * self.size[0] + column] = colour);
        }
    }

    fn png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::NoFilter);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.cells.as_flattened()))
            .expect("a write to memory");
        bytes
    }

    /// The stretches of one colour in each row, apart from the paper's.
    fn runs(&self) -> impl Iterator<Item = (Area, Colour)> {
        let of_row = |(row, cells): (usize, &'_ [Colour])| {
            let runs = cells.chunk_by(|a, b| a == b).scan(0, move |end, run| {
                *end += run.len() as i32;
                Some(([*end - run.len() as i32, row as i32, run.len() as i32, 1], run[0]))
            });
            Vec::from_iter(runs.filter(|run| run.1 != PAPER))
        };
        self.cells.chunks(self.size[0]).enumerate().flat_map(of_row)
    }
}

impl OriginDimensions for Grid {
    fn size(&self) -> Size {
        Size::new(self.size[0] as u32, self.size[1] as u32)
    }
}

impl DrawTarget for Grid {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        pixels.into_iter().for_each(|Pixel(Point { x, y }, _)| self.fill([x, y, 1, 1], INK));
        Ok(())
    }
}

/// Text that XML can only read as text.
fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '<' | '>' | '&' | '"' | '\'' => format!("&#{};", u32::from(letter)),
        _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => " ".into(),
        _ => letter.into(),
    };
    text.chars().map(letter).collect()
}

fn rectangle(([x, y, width, height], [red, green, blue]): (Area, Colour)) -> String {
    format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#{red:02x}{green:02x}{blue:02x}\"/>\n"
    )
}

impl Picture {
    pub fn png(&self) -> Vec<u8> {
        let (mut canvas, ([left, top, width, height], grid)) =
            (Grid::new(self.size.map(|side| side as usize)), &self.grid);
        for ([column, row, len, _], colour) in grid.runs() {
            let ([x, right], [y, bottom]) = (
                [column, column + len].map(|at| at * width / grid.size[0] as i32),
                [row, row + 1].map(|at| at * height / grid.size[1] as i32),
            );
            canvas.fill([left + x, top + y, right - x, bottom - y], colour);
        }
        self.rectangles.iter().for_each(|&(area, colour)| canvas.fill(area, colour));
        for ([x, y], align, text) in &self.labels {
            let corner = Point::new(
                x - *align as i32 * text.chars().count() as i32 * LETTER[0] / 2,
                y - LETTER[1] / 2,
            );
            let Ok(_) = Text::with_baseline(
                &text.replace('\n', " "),
                corner,
                MonoTextStyle::new(&FONT_9X18, BinaryColor::On),
                Baseline::Top,
            )
            .draw(&mut canvas);
        }
        canvas.png()
    }

    pub fn svg(&self) -> String {
        let ([width, height], ([x, y, across, down], grid)) = (self.size, &self.grid);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"monospace\" font-size=\"15\" shape-rendering=\"crispEdges\">\n"
        );
        svg += &rectangle(([0, 0, width, height], PAPER));
        let place =
            format!("x=\"{x}\" y=\"{y}\" width=\"{across}\" height=\"{down}\" preserveAspectRatio=\"none\"");
        svg += &if grid.runs().nth(MAX_RUNS).is_none() {
            format!(
                "<svg {place} viewBox=\"0 0 {} {}\">\n{}</svg>\n",
                grid.size[0],
                grid.size[1],
                String::from_iter(grid.runs().map(rectangle))
            )
        } else {
            let bytes = base64::engine::general_purpose::STANDARD.encode(grid.png());
            format!(
                "<image {place} style=\"image-rendering:pixelated\" href=\"data:image/png;base64,{bytes}\"/>\n"
            )
        };
        svg.extend(self.rectangles.iter().copied().map(rectangle));
        for ([x, y], align, text) in &self.labels {
            let anchor = ["start", "middle", "end"][*align as usize];
            let _ = writeln!(
                svg,
                "<text x=\"{x}\" y=\"{}\" text-anchor=\"{anchor}\" fill=\"#222\">{}</text>",
                y + 5,
                escaped(text)
            );
        }
        svg + "</svg>\n"
    }
}
