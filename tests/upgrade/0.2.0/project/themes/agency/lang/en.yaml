form_thanks: "Many thanks"
