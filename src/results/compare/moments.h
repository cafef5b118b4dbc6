/* A series of numbers, and what it predicts of the next. */
#ifndef BURETTE_RESULTS_COMPARE_MOMENTS_H
#define BURETTE_RESULTS_COMPARE_MOMENTS_H

/* All zeros is an empty series. */
struct moments {
    int count;
    double mean, squares; /* of the distances from the mean */
    double min, max;
};

/* NaN is left out. */
void moments_add(struct moments *moments, double number);

/* Half of the 95% prediction interval for one more number. It takes two. */
double moments_reach(const struct moments *moments);

/* Student's t for a two-sided 95%. */
double t_quantile(int degrees_of_freedom);

#endif
