// SPDX-License-Identifier: GPL-2.0
//! A small stack machine whose common cases no compiler can guess.

#[inline(never)]
fn checked(op: u64, value: u64) -> u64 {
    match op % 61 {
        0 => (0..value % 9).fold(value, |sum, i| sum.rotate_left(5) ^ i),
        1 => value.to_string().len() as u64,
        _ => value.wrapping_mul(31).wrapping_add(op),
    }
}

fn step(stack: &mut Vec<u64>, op: u64) {
    if op % 97 != 0 && !stack.is_empty() {
        let top = stack.len() - 1;
        stack[top] = if op % 29 != 0 { stack[top] ^ op } else { checked(op, stack[top]) };
    } else if stack.len() < 64 {
        stack.push(op);
    } else {
        stack.sort_unstable();
        stack.truncate(8);
    }
}

fn main() {
    let rounds: u64 = std::env::args().nth(1).map_or(1, |text| text.parse().expect("a number"));
    let mut stack = Vec::new();
    let mut state = 1u64;

    for _ in 0..rounds * 20_000 {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        step(&mut stack, state >> 33);
    }
    println!("{:x}", stack.iter().fold(0, |sum, value| sum ^ value));
}
