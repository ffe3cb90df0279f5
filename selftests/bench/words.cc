// SPDX-License-Identifier: GPL-2.0
// For source.sh: C++ with the usual depth of templates. It counts words in made-up text.
#include <algorithm>
#include <cstdio>
#include <map>
#include <random>
#include <regex>
#include <string>
#include <vector>

int main()
{
	const std::regex word("[a-f]+");
	std::map<std::string, int> counts;
	std::minstd_rand random;
	std::string text;

	std::generate_n(std::back_inserter(text), 200000, [&] { return "abcdef "[random() % 7]; });
	for (std::sregex_iterator i(text.begin(), text.end(), word), end; i != end; ++i)
		counts[i->str()]++;

	std::vector<std::pair<std::string, int>> ranking(counts.begin(), counts.end());

	std::stable_sort(ranking.begin(), ranking.end(),
			 [](const auto &a, const auto &b) { return a.second > b.second; });
	std::printf("%zu words, most often %s\n", ranking.size(), ranking[0].first.c_str());
	return 0;
}
