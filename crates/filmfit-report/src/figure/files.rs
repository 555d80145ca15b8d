//! A figure as SVG, PDF, PNG and CSV.

use super::{Figure, font};
use filmfit::table::Dialect;
use filmfit::{Error, Result};
use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::{tiny_skia, usvg};
use std::sync::{Arc, LazyLock};

const DOTS_PER_INCH: f32 = 300.0;
/// usvg gives sizes in these.
const PIXELS_PER_INCH: f32 = 96.0;

fn fonts(with_system: bool) -> Arc<usvg::fontdb::Database> {
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(
        dejavu::sans::regular(),
    )));
    if with_system {
        fonts.load_system_fonts();
    }
    Arc::new(fonts)
}

fn fault(cause: impl std::fmt::Debug) -> Error {
    Error::System(format!("a figure could not be converted: {cause:?}"))
}

impl Figure {
    /// Each file's name and bytes. The CSV is written in `dialect`.
    pub fn files(&self, dialect: &Dialect) -> Result<[(String, Vec<u8>); 4]> {
        // The computer's fonts are searched only for characters that the bundled one lacks.
        static WITH_SYSTEM: LazyLock<Arc<usvg::fontdb::Database>> = LazyLock::new(|| fonts(true));
        let fontdb = if font::has_all(&self.svg) {
            fonts(false)
        } else {
            WITH_SYSTEM.clone()
        };
        let tree = usvg::Tree::from_str(
            &self.svg,
            &usvg::Options {
                fontdb,
                ..usvg::Options::default()
            },
        )
        .map_err(fault)?;
        let files = [
            ("svg", self.svg.clone().into_bytes()),
            ("pdf", pdf(&tree)?),
            ("png", png(&tree)?),
            ("csv", self.data.to_csv(dialect)?),
        ];
        Ok(files.map(|(extension, bytes)| (format!("{}.{extension}", self.name), bytes)))
    }
}

fn pdf(tree: &usvg::Tree) -> Result<Vec<u8>> {
    let points = 72.0 / PIXELS_PER_INCH;
    let size = Size::from_wh(tree.size().width() * points, tree.size().height() * points)
        .ok_or_else(|| fault("no size"))?;
    let mut document = krilla::Document::new();
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    surface.draw_svg(tree, size, SvgSettings::default());
    surface.finish();
    page.finish();
    document.finish().map_err(fault)
}

fn png(tree: &usvg::Tree) -> Result<Vec<u8>> {
    let scale = DOTS_PER_INCH / PIXELS_PER_INCH;
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|length| (length * scale).round() as u32);
    let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or_else(|| fault("no size"))?;
    pixels.fill(tiny_skia::Color::WHITE);
    resvg::render(
        tree,
        tiny_skia::Transform::from_scale(scale, scale),
        &mut pixels.as_mut(),
    );
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    let per_metre = (DOTS_PER_INCH / 0.0254).round() as u32;
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(pixels.data()))
        .map_err(fault)?;
    Ok(bytes)
}
