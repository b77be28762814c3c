// SPDX-License-Identifier: GPL-2.0
/* What the fuzzed files and Linux's libraries need from a kernel, on top of the C library. */

#include <linux/radix-tree.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "fuzz.h"

static struct task_struct task;
struct pcpu_hot pcpu_hot = { .current_task = &task };

/* The Makefile renames it, so that the C library keeps its own. */
int vsnprintf(char *text, size_t size, const char *fmt, va_list args)
{
	struct va_format *inner;
	va_list copy;
	int length;

	if (strcmp(fmt, "%pV"))
		return fuzz_vsnprintf(text, size, fmt, args);

	inner = va_arg(args, struct va_format *);
	va_copy(copy, *inner->va);
	length = vsnprintf(text, size, inner->fmt, copy);
	va_end(copy);
	return length;
}

int scnprintf(char *text, size_t size, const char *fmt, ...)
{
	va_list args;
	size_t length;

	va_start(args, fmt);
	length = vsnprintf(text, size, fmt, args);
	va_end(args);
	return size ? min(length, size - 1) : 0;
}

/* Linux's own reads past the end of a string, and relies on an exception handler. */
ssize_t sized_strscpy(char *to, const char *from, size_t size)
{
	size_t length = strnlen(from, size - 1);

	memcpy(to, from, length);
	to[length] = '\0';
	return from[length] ? -E2BIG : length;
}

void *memchr_inv(const void *memory, int byte, size_t size)
{
	for (; size--; memory++) {
		if (*(const u8 *)memory != (u8)byte)
			return (void *)memory;
	}
	return NULL;
}

unsigned int fuzz_failing_allocation;
static long allocation_count;

static void *alloc_tracked(size_t size, size_t align, gfp_t flags)
{
	void *memory;

	if (!size)
		return ZERO_SIZE_PTR;
	if (fuzz_failing_allocation && !--fuzz_failing_allocation)
		return NULL;

	allocation_count++;
	memory = align ? aligned_alloc(align, ALIGN(size, align)) : __builtin_malloc(size);
	return memset(memory, flags & __GFP_ZERO ? 0 : FUZZ_POISON, size);
}

void kfree(const void *memory)
{
	if (ZERO_OR_NULL_PTR(memory))
		return;
	allocation_count--;
	__builtin_free((void *)memory);
}

void kvfree(const void *memory) __alias(kfree);
void vfree(const void *memory) __alias(kfree);

kmem_buckets kmalloc_caches[NR_KMALLOC_TYPES];

void *__kmalloc_noprof(size_t size, gfp_t flags)
{
	return alloc_tracked(size, 0, flags);
}

void *__kmalloc_cache_noprof(struct kmem_cache *cache, gfp_t flags, size_t size)
{
	return alloc_tracked(size, 0, flags);
}

void *__kmalloc_large_noprof(size_t size, gfp_t flags)
{
	return alloc_tracked(size, 0, flags);
}

void *__kvmalloc_node_noprof(size_t size, gfp_t flags, int node)
{
	return alloc_tracked(size, 0, flags);
}

void *__vmalloc_noprof(unsigned long size, gfp_t flags)
{
	return alloc_tracked(size, 0, flags);
}

struct kmem_cache {
	unsigned int		size;
	struct kmem_cache_args	args;
};

struct kmem_cache *__kmem_cache_create_args(const char *name, unsigned int size,
					    struct kmem_cache_args *args, slab_flags_t flags)
{
	struct kmem_cache *cache = __builtin_malloc(sizeof(*cache));

	*cache = (struct kmem_cache) { size, *args };
	return cache;
}

void *kmem_cache_alloc_noprof(struct kmem_cache *cache, gfp_t flags)
{
	void *object = alloc_tracked(cache->size, cache->args.align, flags);

	if (object && cache->args.ctor)
		cache->args.ctor(object);
	return object;
}

void *kmem_cache_alloc_lru_noprof(struct kmem_cache *cache, struct list_lru *lru, gfp_t flags)
{
	return kmem_cache_alloc_noprof(cache, flags);
}

void kmem_cache_free(struct kmem_cache *cache, void *object)
{
	kfree(object);
}

void kmem_cache_free_bulk(struct kmem_cache *cache, size_t nr, void **objects)
{
	while (nr--)
		kfree(objects[nr]);
}

int kmem_cache_alloc_bulk_noprof(struct kmem_cache *cache, gfp_t flags, size_t nr, void **objects)
{
	size_t i;

	for (i = 0; i < nr; i++) {
		objects[i] = kmem_cache_alloc_noprof(cache, flags);
		if (!objects[i]) {
			kmem_cache_free_bulk(cache, i, objects);
			return 0;
		}
	}
	return nr;
}

static struct rcu_head *callbacks;

void call_rcu(struct rcu_head *head, rcu_callback_t func)
{
	*head = (struct rcu_head) { callbacks, func };
	callbacks = head;
}

long fuzz_settle(void)
{
	struct rcu_head *head;

	while ((head = callbacks)) {
		callbacks = head->next;
		head->func(head);
	}
	return allocation_count;
}

int __cond_resched(void)
{
	return 0;
}

void __local_bh_enable_ip(unsigned long ip, unsigned int count)
{
}
