/* Every ranking of `pos` positives among `n` items, scored one by one.
 * Prints how many there are, and how many break regret(NDCG) <= factor * regret(AUC). */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    int n = atoi(argv[1]), pos = atoi(argv[2]);
    double factor = atof(argv[3]), w[64], idcg = 0;
    for (int r = 0; r < n; r++) w[r] = 1 / log2(r + 2);
    for (int r = 0; r < pos; r++) idcg += w[r];
    double per_inversion = factor * idcg / (pos * (n - pos));
    long long count = 0, broken = 0;
    for (uint64_t bits = (1ULL << pos) - 1; bits < 1ULL << n; count++) {
        double dcg = 0;
        int inversions = -pos * (pos - 1) / 2;
        for (uint64_t rest = bits; rest; rest &= rest - 1) {
            int r = __builtin_ctzll(rest);
            dcg += w[r];
            inversions += r;
        }
        broken += idcg - dcg > per_inversion * inversions + 1e-12;
        uint64_t carried = bits + (bits & -bits);
        bits = carried | ((bits ^ carried) >> (2 + __builtin_ctzll(bits)));
    }
    printf("%lld %lld\n", count, broken);
    return 0;
}
