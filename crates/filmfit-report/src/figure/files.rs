//! A figure as SVG, PDF, PNG and CSV.

use super::{Figure, font};
use filmfit::table::Dialect;
use filmfit::{Error, Result};
use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::usvg::fontdb::{Database, Source};
use resvg::{tiny_skia, usvg};
use std::sync::{Arc, LazyLock};

const DOTS_PER_INCH: f32 = 300.0;
/// usvg gives sizes in these.
const PIXELS_PER_INCH: f32 = 96.0;
const POINTS_PER_INCH: f32 = 72.0;
const METRES_PER_INCH: f32 = 0.0254;

fn fault(cause: impl std::fmt::Debug) -> Error {
    Error::System(format!("a figure could not be converted: {cause:?}"))
}

impl Figure {
    /// Each file's name and bytes. The CSV is written in `dialect`.
    pub fn files(&self, dialect: &Dialect) -> Result<[(String, Vec<u8>); 4]> {
        let options = usvg::Options {
            fontdb: fonts_for(&self.svg),
            ..usvg::Options::default()
        };
        let tree = usvg::Tree::from_str(&self.svg, &options).map_err(fault)?;
        let files = [
            ("svg", self.svg.clone().into_bytes()),
            ("pdf", pdf(&tree)?),
            ("png", png(&tree)?),
            ("csv", self.data.to_csv(dialect)?),
        ];
        Ok(files.map(|(extension, bytes)| (format!("{}.{extension}", self.name), bytes)))
    }
}

/// The computer's fonts are searched only for characters that the bundled one lacks.
fn fonts_for(svg: &str) -> Arc<Database> {
    static WITH_SYSTEM_FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
        let mut fonts = bundled_font();
        fonts.load_system_fonts();
        Arc::new(fonts)
    });
    if font::has_all(svg) {
        Arc::new(bundled_font())
    } else {
        WITH_SYSTEM_FONTS.clone()
    }
}

fn bundled_font() -> Database {
    let mut fonts = Database::new();
    fonts.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
    fonts
}

fn pdf(tree: &usvg::Tree) -> Result<Vec<u8>> {
    let scale = POINTS_PER_INCH / PIXELS_PER_INCH;
    let size = Size::from_wh(tree.size().width() * scale, tree.size().height() * scale)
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
    let width = (tree.size().width() * scale).round() as u32;
    let height = (tree.size().height() * scale).round() as u32;
    let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or_else(|| fault("no size"))?;
    pixels.fill(tiny_skia::Color::WHITE);
    let transform = tiny_skia::Transform::from_scale(scale, scale);
    resvg::render(tree, transform, &mut pixels.as_mut());
    encode_png(&pixels).map_err(fault)
}

/// With its resolution, so that a document places it at its true size.
fn encode_png(pixels: &tiny_skia::Pixmap) -> std::result::Result<Vec<u8>, png::EncodingError> {
    let dots_per_metre = (DOTS_PER_INCH / METRES_PER_INCH).round() as u32;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: dots_per_metre,
        yppu: dots_per_metre,
        unit: png::Unit::Meter,
    }));
    encoder.write_header()?.write_image_data(pixels.data())?;
    Ok(bytes)
}
