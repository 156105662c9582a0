//! Colour to grey, and enlarging. The `image` crate does these in floating point, and takes several times as long.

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
    let pixels = bytes.as_chunks::<BYTES>().0.iter().map(lightness).collect();
    GrayImage::from_raw(width, height, pixels).unwrap_or_default()
}

/// As [`of_pixels`], in the same memory. Fresh memory for a large picture costs more than the sums.
pub(crate) fn in_place_of_rgb((width, height): (u32, u32), mut bytes: Vec<u8>) -> GrayImage {
    const STRETCH: usize = 256;
    let (count, mut stretch) = (bytes.len() / 3, Vec::with_capacity(STRETCH));
    for start in (0..count).step_by(STRETCH) {
        let end = count.min(start + STRETCH);
        let pixels = &bytes.as_chunks::<3>().0[start..end];
        stretch.clear();
        // Most of a logo is of one colour.
        if pixels[1..] == pixels[..pixels.len() - 1] {
            stretch.resize(pixels.len(), lightness(&pixels[0]));
        } else {
            stretch.extend(pixels.iter().map(lightness));
        }
        bytes[start..end].copy_from_slice(&stretch);
    }
    bytes.truncate(count);
    bytes.shrink_to_fit();
    GrayImage::from_raw(width, height, bytes).unwrap_or_default()
}

fn lightness<const BYTES: usize>(pixel: &[u8; BYTES]) -> u8 {
    let [red, green, blue] = [pixel[0] as u16, pixel[1] as u16, pixel[2] as u16];
    ((WEIGHTS[0] * red + WEIGHTS[1] * green + WEIGHTS[2] * blue + 128) >> 8) as u8
}

/// Each pixel is the nearest one of the original, which must not be empty.
pub(crate) fn enlarged(image: &GrayImage, width: u32, height: u32) -> GrayImage {
    let nearest = |at: u32, new: u32, old: u32| {
        ((2 * u64::from(at) + 1) * u64::from(old) / (2 * u64::from(new))) as usize
    };
    let columns = Vec::from_iter((0..width).map(|x| nearest(x, width, image.width())));
    let mut pixels = Vec::with_capacity(columns.len() * height as usize);
    for y in 0..height {
        let row = &image.as_raw()[nearest(y, height, image.height()) * image.width() as usize..];
        pixels.extend(columns.iter().map(|&x| row[x]));
    }
    GrayImage::from_raw(width, height, pixels).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use image::RgbImage;

    use super::*;

    #[test]
    fn an_enlargement_is_the_image_crates() {
        let small = GrayImage::from_fn(7, 5, |x, y| [(x * 30 + y) as u8].into());
        let theirs = image::imageops::resize(&small, 21, 15, image::imageops::FilterType::Nearest);
        assert_eq!(enlarged(&small, 21, 15), theirs);
    }

    #[test]
    fn it_is_within_a_shade_of_the_image_crates_grey_and_keeps_white_white() {
        let shade = |step: u32| (step % 16 * 17) as u8;
        let colours = RgbImage::from_fn(256, 48, |x, y| {
            if y < 16 { [x, x / 16, y] } else { [y, 3, 7] }.map(shade).into()
        });
        let in_place = in_place_of_rgb(colours.dimensions(), colours.to_vec());
        let (ours, theirs) =
            (of(&colours.clone().into()), DynamicImage::from(colours).into_luma8());
        assert_eq!(in_place, ours);
        assert_eq!(ours.dimensions(), theirs.dimensions());
        assert!(ours.iter().zip(theirs.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
        assert_eq!((ours[(0, 0)][0], ours[(255, 15)][0]), (0, 255));
    }
}
