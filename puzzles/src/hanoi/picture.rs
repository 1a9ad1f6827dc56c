//! Pictures of a position, and the place of a position in the state graph.

use statewalk::cli::{Ink, Picture, Piece};

use super::Position;

/// The height at which a moving disk clears the posts.
const LIFT: f64 = 16.0;
const POST_TOP: f64 = 34.0;
const MARGIN: f64 = 10.0;

/// The posts in their row. A disk's width follows its size.
pub(super) fn draw(position: &Position) -> Picture {
    let (disks, posts) = (position.disks(), position.posts().len() as f64);
    let pitch = (900.0 / posts).clamp(90.0, 190.0);
    let thickness = (440.0 / disks.len().max(1) as f64).min(24.0);
    let floor = POST_TOP + thickness * (disks.len() as f64 + 0.6);
    let middle = |post: usize| MARGIN + pitch * (post as f64 + 0.5);

    let mut stand = Piece::new().rect([MARGIN, floor], [pitch * posts, 8.0], 4.0, Ink::Muted);
    for (post, (name, _)) in position.posts().enumerate() {
        let font = (1.7 * pitch / name.chars().count() as f64).min(17.0);
        stand = stand
            .rect([middle(post) - 3.0, POST_TOP], [6.0, floor - POST_TOP + 4.0], 3.0, Ink::Muted)
            .text([middle(post), floor + 26.0], font, Ink::Text, name);
    }

    let largest = disks.last().map_or(1, |&(size, _)| size) as f64;
    let mut pieces = vec![stand];
    for (rank, &(size, post)) in disks.iter().enumerate() {
        let (post, label) = (usize::from(post), size.to_string());
        let below = position.posts[post].disks.iter().take_while(|&&other| other > size).count();
        let (width, height) = (22.0 + (pitch - 34.0) * size as f64 / largest, thickness * 0.94);
        let font = (thickness * 0.62).min(1.5 * width / label.len() as f64);
        let disk = Piece::new()
            .rect([-width / 2.0, -height / 2.0], [width, height], height * 0.4, Ink::Swatch(rank))
            .text([0.0; 2], font, Ink::OnSwatch, &label);
        pieces.push(
            disk.at([middle(post), floor - thickness * (below as f64 + 0.5)]).lifted_to(LIFT),
        );
    }
    Picture::new([pitch * posts + 2.0 * MARGIN, floor + 44.0], pieces)
}

/// The place of a three-post position in Sierpinski's triangle, from each disk's post, largest
/// first. The towers on the first and the last post are the lower corners.
///
/// The largest disk picks one of three half-size triangles. It can move between two posts only
/// when the others are on the third, so within its triangle the other two corners change places.
pub(super) fn locate(posts: impl Iterator<Item = u8>) -> [f64; 2] {
    let mut corners = [[0.0, 0.0], [0.5, -0.75_f64.sqrt()], [1.0, 0.0]];
    posts.map(usize::from).fold([0.0; 2], |place, post| {
        corners.swap((post + 1) % 3, (post + 2) % 3);
        [0, 1].map(|axis| 2.0 * place[axis] + corners[post][axis])
    })
}
