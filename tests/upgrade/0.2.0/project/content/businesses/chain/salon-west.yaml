name: Salon West
draft: true
