// SPDX-License-Identifier: GPL-2.0

// Goroutines that block, grow their stacks, panic and make garbage. It imports
// nothing, so that only the runtime has to be compiled.
package main

type node struct {
	left, right *node
	value       uint32
}

func build(depth int, seed uint32) *node {
	if depth == 0 {
		return nil
	}
	seed = seed*1664525 + 1013904223
	if seed>>22 == 0 {
		panic(seed)
	}
	if seed>>30 == 0 {
		return &node{left: build(depth-1, seed), value: seed}
	}
	return &node{build(depth-1, seed), build(depth-1, ^seed), seed}
}

func (n *node) sum() uint32 {
	if n == nil {
		return 0
	}
	return n.left.sum() + n.value>>28 + n.right.sum()
}

func measure(seed uint32) (sum uint32) {
	defer func() {
		if recover() != nil {
			sum = 1
		}
	}()
	return build(7, seed).sum()
}

func main() {
	const workers, rounds = 4, 500
	results := make(chan uint32)
	counts := map[uint32]int{}

	for worker := uint32(0); worker < workers; worker++ {
		go func(first uint32) {
			for seed := first; seed < first+rounds; seed++ {
				results <- measure(seed * 2654435761)
			}
		}(worker * rounds)
	}
	for i := 0; i < workers*rounds; i++ {
		counts[<-results]++
	}
	println(len(counts))
}
