/** Turns a behaviour log into each user's best items, in the steps that {@link Recommender} lists. */
package org.odpskit.jobs.product.recommend;
