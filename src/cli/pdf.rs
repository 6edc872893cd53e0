//! Figures as PDF.

use std::io;
use std::sync::{Arc, LazyLock};

use eciton_export::drawing::svg::FONT_FAMILY;
use krilla::Document;
use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use usvg::fontdb::Database;
use usvg::{Options, Tree};

const POINTS_A_PIXEL: f32 = 0.75;

/// The font is built in, so that a figure has the same bytes on any machine.
static OWN_FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    [dejavu::sans::regular(), dejavu::sans::bold()].into_iter().for_each(|font| fonts.load_font_data(font.into()));

    fonts.into()
});

/// For the scripts that it lacks, such as Chinese.
static ALL_FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::clone(&OWN_FONTS);
    fonts.load_system_fonts();
    fonts.into()
});

/// A page for each figure, of that figure's size.
pub fn of_figures(figures: &[String]) -> io::Result<Vec<u8>> {
    let mut document = Document::new();
    for svg in figures {
        let options =
            Options { fontdb: Arc::clone(if svg.is_ascii() { &OWN_FONTS } else { &ALL_FONTS }), ..Options::default() };
        let tree = Tree::from_str(&svg.replacen(FONT_FAMILY, "DejaVu Sans", 1), &options).map_err(io::Error::other)?;
        let size = Size::from_wh(POINTS_A_PIXEL * tree.size().width(), POINTS_A_PIXEL * tree.size().height());
        let size = size.ok_or_else(|| io::Error::other("a figure has no size"))?;
        document.start_page_with(PageSettings::new(size)).surface().draw_svg(&tree, size, SvgSettings::default());
    }
    document.finish().map_err(|error| io::Error::other(format!("{error:?}")))
}
