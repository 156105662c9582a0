//! Colour to grey. The `image` crate does this in floating point, and takes several times as long.

use image::{DynamicImage, GrayImage};

/// The shares of red, green and blue in lightness (Rec. 709), in 256ths.
const WEIGHTS: [u16; 3] = [54, 183, 19];

pub(crate) fn of(image: &DynamicImage) -> GrayImage {
    match image {
        DynamicImage::ImageRgb8(rgb) => of_pixels::<3>(rgb.dimensions(), rgb),
        other => other.to_luma8(),
    }
}

/// Each pixel begins with red, green and blue. Too few of them give an empty picture.
pub(crate) fn of_pixels<const BYTES: usize>(
    (width, height): (u32, u32),
    bytes: &[u8],
) -> GrayImage {
    let lightness = |pixel: &[u8; BYTES]| {
        let [red, green, blue] = [pixel[0] as u16, pixel[1] as u16, pixel[2] as u16];
        ((WEIGHTS[0] * red + WEIGHTS[1] * green + WEIGHTS[2] * blue + 128) >> 8) as u8
    };
    let pixels = bytes.as_chunks().0.iter().map(lightness).collect();
    GrayImage::from_raw(width, height, pixels).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use image::RgbImage;

    use super::*;

    #[test]
    fn it_is_within_a_shade_of_the_image_crates_grey_and_keeps_white_white() {
        let shade = |step: u32| (step % 16 * 17) as u8;
        let colours = RgbImage::from_fn(256, 16, |x, y| [x, x / 16, y].map(shade).into());
        let (ours, theirs) =
            (of(&colours.clone().into()), DynamicImage::from(colours).into_luma8());
        assert_eq!(ours.dimensions(), theirs.dimensions());
        assert!(ours.iter().zip(theirs.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
        assert_eq!((ours[(0, 0)][0], ours[(255, 15)][0]), (0, 255));
    }
}
