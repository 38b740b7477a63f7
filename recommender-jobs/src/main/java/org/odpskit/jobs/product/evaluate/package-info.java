/** Measures how well the recommender, and three simple baselines, foresee the purchases after a cut-off. */
package org.odpskit.jobs.product.evaluate;
