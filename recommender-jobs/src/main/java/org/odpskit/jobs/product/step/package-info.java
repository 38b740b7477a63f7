/** The vocabulary in which the product jobs describe their MapReduce steps. Not an API for other projects. */
package org.odpskit.jobs.product.step;
