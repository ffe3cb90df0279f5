// SPDX-License-Identifier: GPL-2.0
// The kinds of C++ function that DWARF describes in a way of their own. Each has a
// loop whose count is like no other's.
volatile int sink, one = 1;

struct Base {
	Base(int rounds)
	{
		for (int i = 0; i < rounds; i++)
			sink = sink * 3 + i;
	}

	virtual void method();
};

void Base::method()
{
	for (int i = 0; i < 1200 * one; i++)
		sink = sink * 5 + i;
}

namespace {
__attribute__((noinline)) void local(int rounds)
{
	for (int i = 0; i < rounds; i++)
		sink = sink * 7 + i;
}
}

template <class Function> __attribute__((noinline)) void call(Function function)
{
	function();
}

int main()
{
	Base base(1100 * one);
	Base *volatile pointer = &base;
	int rounds = 1400 * one;

	pointer->method();
	local(1300 * one);
	call([rounds] {
		for (int i = 0; i < rounds; i++)
			sink = sink * 9 + i;
	});
	return 0;
}
