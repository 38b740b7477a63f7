/** What the drivers and tasks of the recommender jobs have in common. Not an API for other projects. */
package org.odpskit.jobs.support;
