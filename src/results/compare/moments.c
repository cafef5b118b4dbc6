#include "results/compare/moments.h"

#include "base/compiler.h"

#include <math.h>

void moments_add(struct moments *moments, double number)
{
    if (isnan(number))
        return;
    const double distance = number - moments->mean;
    moments->min = moments->count ? fmin(moments->min, number) : number;
    moments->max = moments->count ? fmax(moments->max, number) : number;
    moments->mean += distance / ++moments->count;
    moments->squares += distance * (number - moments->mean);
}

double moments_reach(const struct moments *moments)
{
    const double n = moments->count;
    return t_quantile(moments->count - 1) * sqrt(moments->squares / (n - 1) * (1 + 1 / n));
}

double t_quantile(int degrees_of_freedom)
{
    static const double few[] = {12.706, 4.303, 3.182, 2.776, 2.571};
    const double n = degrees_of_freedom;
    /* Fisher's expansion around the normal quantile. */
    return n <= (int)COUNT_OF(few)
               ? few[degrees_of_freedom - 1]
               : 1.95996 + (2.37227 + (2.82250 + (2.55585 + 1.58953 / n) / n) / n) / n;
}
