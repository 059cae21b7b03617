---
title: Out of Sight of Land
subtitle: How People Learned to Find Their Position at Sea
author: The bbi authors
lang: en
documentclass: book
toc: true
...
